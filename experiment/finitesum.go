package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/auc"
	"github.com/gossipcalc/gossipcalc/algorithms/finitesum"
	"github.com/gossipcalc/gossipcalc/algorithms/networksum"
	"github.com/gossipcalc/gossipcalc/algorithms/predict"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/internal/random"
)

func finiteSumMethods() []Method { return slices.Concat(oneMachineSums(), networkSums()) }

func oneMachineSums() []Method {
	method := func(name string, byDefault func(*Case) bool, summary string, plan func(*sumPlanner) (Plan, error)) Method {
		return Method{Name: name, Kind: OneMachine, Summary: summary, Default: byDefault, Networks: AnyNetwork,
			Plan: func(ctx context.Context, c *Case) (Plan, error) {
				sum, err := c.sums.oneMachine.get(func() (*finitesum.Sum, error) { return finitesum.New(c.problem) })
				if err != nil {
					return Plan{}, err
				}
				return plan(&sumPlanner{c, ctx, name, sum})
			}}
	}
	sagaIsQuick := func(c *Case) bool {
		return c.sizes.Nodes == 1 && c.quick(c.sizes.VarianceReduced(c.Options.Eps), 1)
	}
	pointSAGAIsQuick := func(c *Case) bool { return c.quick(c.sizes.AcceleratedVarianceReduced(c.Options.Eps), 1) }
	return []Method{
		method("sgd", nil, "stochastic gradient descent with a step that falls as 1/t", (*sumPlanner).sgd),
		method("sag", nil, "stochastic average gradient", (*sumPlanner).sag),
		method("saga", sagaIsQuick, "unbiased variance reduction with a table", (*sumPlanner).saga),
		method("svrg", nil, "variance reduction from a snapshot, without an inner loop", (*sumPlanner).svrg),
		method("rpdg", nil, "randomised primal-dual gradient: accelerated variance reduction", func(p *sumPlanner) (Plan, error) { return p.rpdg(false) }),
		method("rpdg-weighted", nil, "rpdg that draws long rows more often", func(p *sumPlanner) (Plan, error) { return p.rpdg(true) }),
		method("point-saga", pointSAGAIsQuick, "saga with proximal steps, which accelerate it", (*sumPlanner).pointSAGA),
	}
}

// sums is what a case's methods that draw rows or pairs share.
type sums struct {
	oneMachine memo[*finitesum.Sum]
	network    memo[*networksum.Sum]
	modes      memo[*predict.Modes]
	ranking    *auc.Ranking // nil unless that is the problem
}

// A memo keeps the first result that is no error, so that one method's time limit does not fail the next.
type memo[T any] struct {
	value T
	made  bool
}

func (m *memo[T]) get(build func() (T, error)) (_ T, err error) {
	if !m.made {
		m.value, err = build()
		m.made = err == nil
	}
	return m.value, err
}

func (c *Case) modes(ctx context.Context) (*predict.Modes, error) {
	return c.sums.modes.get(func() (*predict.Modes, error) { return predict.NewModes(ctx, c.problem) })
}

// quick reports whether the default trials of a method of this order, on so many
// machines, take about a second. Only then does it run unasked.
func (c *Case) quick(order bounds.Complexity, machines float64) bool {
	p := c.problem
	if p.Data == nil || p.Lambda == 0 || p.Hard != nil {
		return false
	}
	const budget = 5e7 // entries of rows and of gossiped vectors, in one trial
	step := 50 + float64(len(p.Data.Values))/float64(p.Rows())
	return machines*(order.Gradients*step+order.Rounds*float64(p.Features())) <= budget
}

// sampledPlan returns the plan of a randomised method, with its order but without a bound or a predictor.
func (c *Case) sampledPlan(name string, order, bytes float64, start func(*rand.Rand) algorithms.Method, parameters ...Parameter) Plan {
	plan := Plan{Parameters: parameters}
	if !math.IsNaN(order) {
		plan.Order = Known(math.Ceil(order))
	}
	c.randomize(&plan, bytes, func(trial int) algorithms.Method { return start(random.New(c.Options.Seed, name, trial)) })
	return plan
}

// keepsItsStep notes that a method does not do as --step asks.
func (c *Case) keepsItsStep(plan Plan) Plan {
	if c.Options.Step != 0 || c.Options.TuneStep {
		plan.Notes = append(plan.Notes, "step: its parameters follow from the problem, and --step does not apply")
	}
	return plan
}

// isNotTuned notes that a method takes a given step, but not a tuned one.
func (c *Case) isNotTuned(plan Plan) Plan {
	if c.Options.TuneStep {
		plan.Notes = append(plan.Notes, "step: its predictor cannot tell which steps are stable, so this is the default")
	}
	return plan
}

// guaranteeAt sets a theorem that holds at one step only, or else tells which.
// A step that was copied from that message counts.
func (p *Plan) guaranteeAt(step, safe float64, g bounds.Guarantee, eps float64) {
	if math.Abs(step/safe-1) > 1e-5 {
		p.Bound = Unknown(fmt.Sprintf("there is none at this step; --step %.6g has the bound %.3g", safe, g.Count(eps)))
		return
	}
	p.guarantee(g, eps)
	p.Bound = p.Bound.Noting(recalledBound)
}

const recalledBound = "restated from the literature, and checked only by runs"

var errNoRegulariser = errors.New("it takes its steps from the regulariser, so it needs a positive --lambda")

// A sumPlanner plans one method on one machine.
type sumPlanner struct {
	*Case
	ctx  context.Context
	name string
	sum  *finitesum.Sum
}

// A modalPredictor estimates a count from the modes of the Hessian at the optimum.
type modalPredictor func(context.Context, *predict.Modes) (Count, error)

func (c *Case) byModes(count modalPredictor) func(context.Context) (Count, error) {
	return func(ctx context.Context) (Count, error) {
		modes, err := c.modes(ctx)
		if err != nil {
			return Count{}, err
		}
		return count(ctx, modes)
	}
}

func (p *sumPlanner) plan(order bounds.Complexity, start func(*rand.Rand) algorithms.Method, count modalPredictor, parameters ...Parameter) Plan {
	plan := p.sampledPlan(p.name, order.Iterations, p.sum.Bytes(), start, parameters...)
	plan.Predict = p.byModes(count)
	return plan
}

// sgd takes --step for its first step.
func (p *sumPlanner) sgd() (Plan, error) {
	f, eps := p.sum.Theory, p.Options.Eps
	g := f.SGD()
	least := g.Offset
	if p.Options.Step != 0 {
		g.Offset = 2 / (f.Mu * p.Options.Step)
	}
	plan := p.plan(p.sizes.SGD(eps), func(source *rand.Rand) algorithms.Method { return p.sum.SGD(g.Offset, source) },
		func(ctx context.Context, modes *predict.Modes) (Count, error) {
			count, err := modes.SGD(ctx, g.Offset, eps)
			return Known(count), err
		}, Parameter{"step", 2 / (f.Mu * g.Offset)}, Parameter{"offset", g.Offset})
	if g.Offset >= least {
		plan.guarantee(g, eps)
	} else {
		plan.Bound = Unknown(fmt.Sprintf("the theorem needs a first step of at most %.3g", 2/(f.Mu*least)))
	}
	return p.isNotTuned(plan), nil
}

func (p *sumPlanner) sag() (Plan, error) {
	step := cmp.Or(p.Options.Step, p.sum.Theory.SAGStep())
	plan := p.plan(p.sizes.VarianceReduced(p.Options.Eps), func(source *rand.Rand) algorithms.Method { return p.sum.SAG(step, source) },
		func(ctx context.Context, modes *predict.Modes) (Count, error) {
			prediction, err := modes.NoisySAG(ctx, step, p.predictOptions())
			if modes.Exact() {
				return Known(prediction.Count), err
			}
			return Known(prediction.Count).Noting("on so many features it follows the mean iterate only, and can be 3 times too low"), err
		}, Parameter{"step", step})
	safe, g := p.sum.Theory.SafeSAG()
	plan.guaranteeAt(step, safe, g, p.Options.Eps)
	return p.isNotTuned(plan), nil
}

func (p *sumPlanner) saga() (Plan, error) {
	return p.varianceReduced(p.sum.SAGA, func(ctx context.Context, modes *predict.Modes, step float64) (Count, error) {
		prediction, err := modes.SAGA(ctx, step, p.predictOptions())
		return Known(prediction.Count), err
	}), nil
}

func (p *sumPlanner) svrg() (Plan, error) {
	return p.varianceReduced(p.sum.SVRG, func(ctx context.Context, modes *predict.Modes, step float64) (Count, error) {
		prediction, err := modes.SVRG(ctx, step, p.Options.Trials, p.predictOptions())
		if modes.Exact() {
			return Known(prediction.Count), err
		}
		return Known(prediction.Count).Noting("on so many features it includes rare runs that wait long for a snapshot, which a few trials miss"), err
	}), nil
}

// varianceReduced plans SAGA or SVRG, which have the same theorem.
func (p *sumPlanner) varianceReduced(start func(float64, *rand.Rand) algorithms.Method, count func(context.Context, *predict.Modes, float64) (Count, error)) Plan {
	f, eps := p.sum.Theory, p.Options.Eps
	// The grid ends below 1/LMax, past which single rows overshoot in ways that a mean does not show.
	return p.stepped(predict.Grid(f.SAGAStep(), -4, 3, 2), func(step float64) Plan {
		plan := p.plan(p.sizes.VarianceReduced(eps), func(source *rand.Rand) algorithms.Method { return start(step, source) },
			func(ctx context.Context, modes *predict.Modes) (Count, error) { return count(ctx, modes, step) }, Parameter{"step", step})
		if g, holds := f.SAGA(step); holds {
			plan.guarantee(g, eps)
		} else {
			plan.Bound = Unknown(fmt.Sprintf("the theorem needs a step below %.3g", 0.4/f.LMax()))
		}
		return plan
	})
}

const roughPrediction = "a rough estimate, usually high"

func (p *sumPlanner) pointSAGA() (Plan, error) {
	f, eps := p.sum.Theory, p.Options.Eps
	if f.Lambda == 0 {
		return Plan{}, errNoRegulariser
	}
	return p.stepped(predict.Grid(f.PointSAGAStep(), -12, 4, 2), func(step float64) Plan {
		plan := p.plan(p.sizes.AcceleratedVarianceReduced(eps), func(source *rand.Rand) algorithms.Method { return p.sum.PointSAGA(step, source) },
			func(_ context.Context, modes *predict.Modes) (Count, error) {
				return Known(modes.PointSAGA(step, eps)).Noting(roughPrediction), nil
			}, Parameter{"step", step})
		plan.guarantee(f.PointSAGA(step), eps)
		return plan
	}), nil
}

func (p *sumPlanner) rpdg(weighted bool) (Plan, error) {
	if p.sum.Theory.Lambda == 0 {
		return Plan{}, errNoRegulariser
	}
	r := p.sum.Theory.RPDG(weighted)
	plan := p.plan(p.sizes.AcceleratedVarianceReduced(p.Options.Eps), func(source *rand.Rand) algorithms.Method { return p.sum.RPDG(r, source) },
		func(ctx context.Context, modes *predict.Modes) (Count, error) {
			prediction, err := modes.RPDG(ctx, r, p.predictOptions())
			return Known(prediction.Count).Noting(roughPrediction), err
		}, Parameter{"eta", r.Eta}, Parameter{"tau", r.Tau}, Parameter{"alpha", 1 - r.Rate})
	if weighted {
		plan.Predict = nil
	}
	plan.guarantee(r, p.Options.Eps)
	plan.Bound = plan.Bound.Noting(recalledBound)
	return p.keepsItsStep(plan), nil
}

// stepped plans at the step that the options ask for. The first of the steps is the default, and tuning tries them all.
func (p *sumPlanner) stepped(steps []float64, planAt func(step float64) Plan) Plan {
	untuned := planAt(cmp.Or(p.Options.Step, steps[0]))
	if !p.Options.TuneStep {
		return untuned
	}
	p.Options.stage("tuning " + p.name)
	limited, cancel := context.WithTimeout(p.ctx, p.Options.Timeout)
	defer cancel()
	step, _, err := predict.Tune(limited, steps, func(ctx context.Context, step, _ float64) (float64, error) {
		count, err := planAt(step).Predict(ctx)
		return count.value, err
	})
	plan := planAt(step)
	if step != steps[0] {
		plan.Fallback = &untuned
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		plan.Notes = append(plan.Notes, p.tuningTimedOut())
	case err != nil:
		plan.Notes = append(plan.Notes, "step: the best that tuning found before it stopped: "+err.Error())
	case step == steps[0]:
		plan.Notes = append(plan.Notes, tuningKeptDefault)
	}
	return plan
}
