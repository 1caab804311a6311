package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/decentralized"
	"github.com/gossipcalc/gossipcalc/algorithms/predict"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/bounds"
)

// Kinds of method that minimise a loss.
const (
	OneMachine  Kind = "one machine" // they hold all the rows, and use no network
	OverNetwork Kind = "network"     // each node works on its whole function
)

type setting = decentralized.Setting

func optimizationMethods() []Method {
	const anyWeights = Symmetric | Signed
	alone := func(c *Case) bool { return c.Network.Graph.Nodes == 1 }
	several := func(c *Case) bool { return !alone(c) }
	dgd := onNetwork("dgd", (*setting).DGD, anyWeights, nil, "gossip and a gradient step; it settles short of the optimum")
	dgd.Plan = withFloor(dgd.Plan)
	gossipAGD := onNetwork("gossip-agd", (*setting).GossipAGD, anyWeights, nil, "accelerated gradient with gossip of increasing precision")
	gossipAGD.Plan = withinReach(gossipAGD.Plan)
	return []Method{
		onOneMachine("gd", decentralized.GD, alone, "gradient descent"),
		onOneMachine("agd", decentralized.AGD, alone, "Nesterov's accelerated gradient"),
		onNetwork("master-worker", (*setting).MasterWorker, AnySymmetric, several, "accelerated gradient, summed over a spanning tree"),
		gossipAGD,
		onNetwork("ssda", (*setting).SSDA, AnySymmetric, nil, "accelerated dual ascent: a local solve and a round"),
		onNetwork("msda", (*setting).MSDA, AnySymmetric, several, "ssda with Chebyshev gossip; it meets the lower bounds"),
		onNetwork("opapc", (*setting).OPAPC, AnySymmetric, several, "the orders of msda with gradients alone"),
		onNetwork("extra", (*setting).Extra, anyWeights, several, "dgd with a correction that makes it exact"),
		onNetwork("nids", (*setting).NIDS, anyWeights, several, "exact diffusion, whose step does not depend on the network"),
		alsoChanging(onNetwork("diging", (*setting).DIGing, anyWeights, on(Changing), "gradient tracking")),
		pushDIGing(),
		dgd,
		onNetwork("dgd-diminishing", (*setting).DiminishingDGD, anyWeights, nil, "dgd with a step that falls as 1/t"),
		onNetwork("dual-averaging", (*setting).DualAveraging, anyWeights, nil, "gossip of gradient sums; very slow, so give --iterations"),
		onNetwork("admm", (*setting).ADMM, AnySymmetric, several, "alternating direction method of multipliers"),
		onNetwork("sequential-admm", (*setting).SequentialADMM, anyWeights, nil, "admm with the nodes taking turns"),
		onNetwork("augmented-lagrangian", (*setting).AugmentedLagrangian, anyWeights, nil, "method of multipliers with three Jacobi sweeps"),
		onNetwork("esom", (*setting).ESOM, AnySymmetric, nil, "method of multipliers with truncated Newton steps"),
	}
}

func onOneMachine(name string, fit func(*problem.Problem, float64) (*decentralized.Solver, error), byDefault func(*Case) bool, summary string) Method {
	return Method{Name: name, Kind: OneMachine, Summary: summary, Default: byDefault, Networks: AnyNetwork,
		Plan: func(ctx context.Context, c *Case) (Plan, error) {
			return c.planSolver(ctx, name, func(step float64) (*decentralized.Solver, error) { return fit(c.problem, step) })
		}}
}

func onNetwork(name string, fit func(*setting, float64) (*decentralized.Solver, error), networks NetworkKinds, byDefault func(*Case) bool, summary string) Method {
	return Method{Name: name, Kind: OverNetwork, Summary: summary, Default: byDefault, Networks: networks,
		Plan: func(ctx context.Context, c *Case) (Plan, error) {
			s, err := c.Setting()
			if err != nil {
				return Plan{}, err
			}
			return c.planSolver(ctx, name, func(step float64) (*decentralized.Solver, error) { return fit(s, step) })
		}}
}

// planSolver plans a method of package decentralized at the step that the options ask for.
func (c *Case) planSolver(ctx context.Context, name string, fit func(step float64) (*decentralized.Solver, error)) (Plan, error) {
	solver, err := fit(c.Options.Step)
	if err != nil {
		return Plan{}, err
	}
	untuned := c.solverPlan(name, solver)
	if !c.Options.TuneStep {
		return untuned, nil
	}
	c.Options.stage("tuning " + name)
	limited, cancel := context.WithTimeout(ctx, c.Options.Timeout)
	defer cancel()
	tuned, err := solver.Tuned(limited, c.predictOptions())
	plan := untuned
	if tuned != solver {
		plan = c.solverPlan(name, tuned)
		plan.Fallback = &untuned
	}
	switch {
	case errors.Is(err, decentralized.ErrNoPredictor):
		plan.Notes = append(plan.Notes, "step: there is no predictor to tune it by, so this is the default")
	case errors.Is(err, context.DeadlineExceeded):
		plan.Notes = append(plan.Notes, c.tuningTimedOut())
	case err != nil && ctx.Err() == nil:
		return Plan{}, err
	case tuned == solver && err == nil:
		plan.Notes = append(plan.Notes, tuningKeptDefault)
	}
	return plan, nil
}

const tuningKeptDefault = "step: tuning found none better than the default"

func (c *Case) tuningTimedOut() string {
	return fmt.Sprintf("step: the best that tuning found within the time limit of %v (--timeout)", c.Options.Timeout)
}

func (c *Case) predictOptions() predict.Options {
	return predict.Options{Eps: c.Options.Eps, MaxMemory: c.Options.MaxMemory}
}

func (c *Case) solverPlan(name string, solver *decentralized.Solver) Plan {
	plan := Plan{Coordinates: solver.Problem()}
	if order := complexityOf(name, c.sizes, c.Options.Eps).Count(); !math.IsNaN(order) {
		plan.Order = Known(order)
	}
	for _, parameter := range solver.Parameters {
		plan.Parameters = append(plan.Parameters, Parameter(parameter))
	}
	if solver.Guarantee == nil {
		plan.Bound = Unknown(solver.NoGuarantee.Error())
	} else if plan.guarantee(solver.Guarantee, c.Options.Eps); !plan.Bound.number().Finite() {
		plan.Bound = Unknown("the theorem gives no count that can be evaluated")
	}
	if e, ok := solver.Guarantee.(bounds.Envelope); ok && e.Floor > 0 {
		if plan.Parameters = append(plan.Parameters, Parameter{"floor_bound", e.Floor}); e.Floor >= c.Options.Eps {
			plan.Bound = Unknown(fmt.Sprintf("the theorem promises only that the error falls to %.3g", e.Floor))
		}
	}
	plan.Predict = func(ctx context.Context) (Count, error) {
		switch prediction, err := solver.Predict(ctx, c.predictOptions()); {
		case errors.Is(err, context.DeadlineExceeded) && prediction.Count > 0:
			rough := min(prediction.Count, cmp.Or(plan.Bound.value, math.Inf(1)))
			return Known(rough).Noting(fmt.Sprintf("rough and usually low, from how fast the model's error was falling when the time limit of %v ran out (--timeout)", c.Options.Timeout)), nil
		case prediction.Unsettled:
			return Known(prediction.Count).Noting("an extrapolation that had not settled"), err
		case prediction.Dips && !solver.Problem().Quadratic():
			return Known(prediction.Count).Noting("the error oscillates, and a run can reach eps in another dip than the model"), err
		default:
			return Known(prediction.Count), err
		}
	}
	var run *decentralized.Run
	plan.New = func(int) (algorithms.Method, error) {
		run = solver.Start()
		return run, nil
	}
	plan.Review = func(o *Outcome) {
		if o.Cost.Solves > 0 {
			o.Cost.NewtonSteps = Number(run.NewtonSteps())
		}
	}
	return plan
}

// withinReach keeps gossip-agd from starting where a single iteration, which
// nothing can interrupt, would take a good part of the time limit.
func withinReach(planGossip func(context.Context, *Case) (Plan, error)) func(context.Context, *Case) (Plan, error) {
	return func(ctx context.Context, c *Case) (Plan, error) {
		const secondsPerNumber = 0.5e-9
		s, err := c.Setting()
		if err != nil || s.Instance().AbsGap() <= 0 {
			return planGossip(ctx, c)
		}
		g, rounds := c.Network.Graph, float64(bounds.GossipAGD{Instance: s.Instance()}.Rounds(0))
		if rounds*float64(g.Nodes+2*g.Edges)*float64(s.Problem().Features())*secondsPerNumber < c.Options.Timeout.Seconds()/4 {
			return planGossip(ctx, c)
		}
		solver, err := s.GossipAGD(c.Options.Step)
		if err != nil {
			return Plan{}, err
		}
		plan := c.solverPlan("gossip-agd", solver)
		slow := fmt.Errorf("its first iteration alone takes %.3g rounds, too many for the time limit of %v (--timeout)", rounds, c.Options.Timeout)
		plan.Predict = func(context.Context) (Count, error) { return Count{}, slow }
		plan.New = func(int) (algorithms.Method, error) { return nil, slow }
		return plan, nil
	}
}

// withFloor adds DGD's predicted floor to its plan.
func withFloor(planDGD func(context.Context, *Case) (Plan, error)) func(context.Context, *Case) (Plan, error) {
	return func(ctx context.Context, c *Case) (Plan, error) {
		plan, err := planDGD(ctx, c)
		if err != nil {
			return plan, err
		}
		s, _ := c.Setting()
		limited, cancel := context.WithTimeout(ctx, c.Options.Timeout)
		defer cancel()
		// Without a theorem the step may be unstable, and then nothing settles at the floor.
		if floor, err := s.DGDFloor(limited, plan.Parameters[0].Value); err == nil && plan.Envelope != nil {
			if plan.Parameters = append(plan.Parameters, Parameter{"floor_predicted", floor}); floor >= c.Options.Eps {
				never := Known(math.Inf(1)).Noting(fmt.Sprintf("the error settles at about %.3g", floor))
				plan.Predict = func(context.Context) (Count, error) { return never, nil }
			}
		}
		return plan, nil
	}
}
