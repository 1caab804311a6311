package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"gonum.org/v1/gonum/floats"
)

// Sampling tells how far the count of a randomised method can be trusted.
type Sampling struct {
	Trials int    `json:"trials"` // 0 for a deterministic method
	Spread Number `json:"spread"` // the standard error of the measured count
}

// sampledResolution finds the count of a randomised run to within half a percent.
const sampledResolution = 0.005

// randomize makes a plan start one run for each trial, if they fit in memory together.
func (c *Case) randomize(plan *Plan, bytesPerTrial float64, start func(trial int) algorithms.Method) {
	plan.Randomized, plan.Resolution = true, sampledResolution
	plan.New = func(trial int) (algorithms.Method, error) {
		const overhead = 1 << 10 // so that absurd numbers of tiny trials are refused too
		trials, each := c.Options.Trials, bytesPerTrial+overhead
		if err := memory.Check(c.Options.MaxMemory, "one trial", each); err != nil {
			return nil, err
		}
		if err := memory.Check(c.Options.MaxMemory, fmt.Sprintf("running %d trials together", trials), float64(trials)*each); err != nil {
			return nil, fmt.Errorf("%w; --trials %.0f fits", err, math.Floor(float64(cmp.Or(c.Options.MaxMemory, memory.DefaultLimit))/each))
		}
		const large = 1 << 28
		if trial == 0 && float64(trials)*each > large {
			runtime.GC() // so that the last method's trials do not add to these
		}
		return start(trial), nil
	}
}

// run measures a planned method and records the result.
func (c *Case) run(ctx context.Context, plan Plan, o *Outcome) error {
	count := 1
	if plan.Randomized {
		count = c.Options.Trials
	}
	var trials []algorithms.Method
	for trial := range count {
		method, err := plan.New(trial)
		if err != nil {
			return err
		}
		trials = append(trials, method)
	}
	result := algorithms.Run(ctx, c.settings(plan, o), trials...)
	last := result.Last
	o.Status, o.Reason, o.Trace, o.Seconds.Run = result.Status, result.Reason, result.Trace, result.Elapsed.Seconds()
	o.Iterations, o.Error = last.Iteration, Number(last.Error)
	o.Cost = Cost{
		Gradients: Number(last.Cost.Gradients), Solves: Number(last.Cost.Solves),
		Rounds: Number(last.Cost.Rounds), Messages: Number(last.Cost.Messages), Time: Number(last.Time),
	}
	if plan.Randomized {
		o.Trials = count
	}
	if result.Status == algorithms.Converged {
		o.Measured, o.Spread = Number(result.Measured), Number(result.Spread)
		if result.Measured-result.Above > max(1, result.Measured/100) {
			o.Notes = append(o.Notes, fmt.Sprintf("measured: the error fell abruptly, and reached eps between the checks at %d and %d", result.Above, result.Measured))
		}
	}
	o.ExceedsBound = exceedsBound(plan, result, c.Options.Eps)
	if o.ExceedsBound && c.heldUpByRounding(result, o.Bound) {
		o.ExceedsBound = false
		o.Notes = append(o.Notes, "measured: the error was down to what rounding allows on this problem before the bound; use a larger --eps")
	} else if plan.Randomized && !o.ExceedsBound && o.Measured > o.Bound {
		o.Notes = append(o.Notes, "measured: the bound is on the mean over all draws, and this sample passes it by no more than chance allows; raise --trials")
	}
	return nil
}

func (c *Case) settings(plan Plan, o *Outcome) algorithms.Settings {
	options := c.Options
	settings := algorithms.Settings{Eps: options.Eps, Iterations: cmp.Or(options.Iterations, c.rankingBudget()), Timeout: options.Timeout, Tau: options.Tau, Resolution: plan.Resolution, Randomized: plan.Randomized}
	if o.Predicted.Finite() {
		settings.Expected = float64(o.Predicted)
	}
	if options.Gaps && c.problem != nil {
		// A gap reads all the data, which an iteration of a randomised method does not.
		const points = 100
		if settings.Gap = c.objectiveGap(cmp.Or(plan.Coordinates, c.problem)); plan.Randomized {
			settings.GapEvery = int(min(cmp.Or(float64(settings.Iterations), settings.Expected)/points, float64(c.problem.Rows())))
		}
	}
	if options.Progress != nil {
		report := options.stage("running " + o.Name)
		settings.Progress = func(p algorithms.Point) {
			if settings.Iterations > 0 {
				report(float64(p.Iteration) / float64(settings.Iterations))
			} else if settings.Expected > 0 {
				report(float64(p.Iteration) / settings.Expected)
			} else {
				report(math.Log(p.Error) / math.Log(options.Eps))
			}
		}
	}
	return settings
}

// objectiveGap returns the function that gives the gap at the mean of a state's rows, which are in the coordinates of p.
func (c *Case) objectiveGap(p *problem.Problem) func(state []float64) float64 {
	value, least := p.Mean().Value, p.OptimalValue
	if ranking := c.sums.ranking; ranking != nil {
		value, least = ranking.Value, ranking.OptimalValue
	}
	mean := make([]float64, p.Features())
	return func(state []float64) float64 {
		if len(state) == 0 || len(state)%len(mean) != 0 { // a custom method's state can be anything
			return math.NaN()
		}
		clear(mean)
		for row := range slices.Chunk(state, len(mean)) {
			floats.AddScaled(mean, float64(len(mean))/float64(len(state)), row)
		}
		return max(0, value(mean)-least)
	}
}

// exceedsBound reports whether a run was still above eps when its bound said that it could not be.
func exceedsBound(plan Plan, result algorithms.Result, eps float64) bool {
	bound := plan.Bound.number()
	switch {
	case result.Status == algorithms.Diverged:
		return bound.Finite()
	case !(Number(result.Above) >= bound):
		return false
	case !plan.Randomized:
		return true
	}
	allowed := eps
	if plan.Envelope != nil {
		allowed = plan.Envelope(float64(cmp.Or(result.Measured, result.Last.Iteration)))
	}
	return beyondChance(result.Errors, allowed)
}

// heldUpByRounding reports whether a run that minimises a loss had, within its
// bound, come as close as its local solves and the optimum itself are known.
func (c *Case) heldUpByRounding(result algorithms.Result, bound Number) bool {
	if c.problem == nil {
		return false
	}
	level := 1e-11 + 1e-15*c.problem.Local.Kappa()
	reached := func(p algorithms.Point) bool { return Number(p.Iteration) <= bound && p.Error <= level }
	return c.Options.Eps < level && result.Last.Error <= 10*level && slices.ContainsFunc(result.Trace, reached)
}

// beyondChance reports whether independent errors refute that their mean square
// is at most allowed². If it is, each factor of the product below has a mean of
// at most 1, and so has the product. By Markov's inequality it then reaches the
// odds with a probability of at most 1/odds, whatever the errors' distribution.
func beyondChance(errors []float64, allowed float64) bool {
	const (
		odds  = 1e9
		hedge = 0.1 // keeps one lucky trial from hiding the rest
	)
	evidence := 0.0
	for _, err := range errors {
		evidence += math.Log(hedge + (1-hedge)*(err/allowed)*(err/allowed))
	}
	return evidence >= math.Log(odds)
}
