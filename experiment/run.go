package experiment

import (
	"context"
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms"
)

// run measures a planned method and records the result.
func (c *Case) run(ctx context.Context, plan Plan, o *Outcome) error {
	count := 1
	if plan.Randomized {
		count = c.Options.Trials
	}
	trials := make([]algorithms.Method, count)
	for trial := range trials {
		var err error
		if trials[trial], err = plan.New(trial); err != nil {
			return err
		}
	}
	result := algorithms.Run(ctx, c.settings(plan, o), trials...)
	last := result.Last
	o.Status, o.Reason, o.Trace, o.Seconds.Run = result.Status, result.Reason, result.Trace, result.Elapsed.Seconds()
	o.Iterations, o.Error = last.Iteration, Number(last.Error)
	o.Cost = Cost{
		Gradients: Number(last.Cost.Gradients), Solves: Number(last.Cost.Solves),
		Rounds: Number(last.Cost.Rounds), Messages: Number(last.Cost.Messages), Time: Number(last.Time),
	}
	if result.Status == algorithms.Converged {
		o.Measured = Number(result.Measured)
	}
	o.ExceedsBound = exceedsBound(plan, result)
	return nil
}

func (c *Case) settings(plan Plan, o *Outcome) algorithms.Settings {
	options := c.Options
	settings := algorithms.Settings{Eps: options.Eps, Iterations: options.Iterations, Timeout: options.Timeout, Tau: options.Tau, Resolution: plan.Resolution}
	if o.Predicted.Finite() {
		settings.Expected = float64(o.Predicted)
	}
	if options.Progress != nil {
		report := options.stage("running " + o.Name)
		settings.Progress = func(p algorithms.Point) {
			if options.Iterations > 0 {
				report(float64(p.Iteration) / float64(options.Iterations))
			} else if settings.Expected > 0 {
				report(float64(p.Iteration) / settings.Expected)
			} else {
				report(math.Log(p.Error) / math.Log(options.Eps))
			}
		}
	}
	return settings
}

// A bound on the root-mean-square error can be attained, and then a sample of trials may pass it by this much.
const samplingSlack = 1.1

// exceedsBound reports whether a run was still above eps when its bound said that it could not be.
func exceedsBound(plan Plan, result algorithms.Result) bool {
	allowed := float64(plan.Bound.number()) * (1 + plan.Resolution)
	if plan.Randomized {
		allowed *= samplingSlack
	}
	switch result.Status {
	case algorithms.Converged:
		return float64(result.Measured) > allowed
	case algorithms.Diverged:
		return plan.Bound.number().Finite()
	}
	return float64(result.Last.Iteration) >= allowed
}
