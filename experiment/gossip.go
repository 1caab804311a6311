package experiment

import (
	"context"
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/averaging"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/chebyshev"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
)

func averagingMethods() []Method {
	methods := []Method{
		{Name: "gossip", Networks: AnySymmetric | Directed | Changing, Default: always, Plan: planGossip,
			Summary: "plain gossip: x <- W x"},
		{Name: "chebyshev", Networks: AnySymmetric, Default: on(AnySymmetric), Plan: planChebyshev(shiftedInterval),
			Summary: "Chebyshev acceleration on [lambda_min, lambda_2]"},
		{Name: "chebyshev-symmetric", Networks: Symmetric | Signed, Plan: planChebyshev(symmetricInterval),
			Summary: "Chebyshev acceleration on [-rho, rho]"},
		{Name: "shift-register", Networks: AnySymmetric, Default: on(AnySymmetric), Plan: planShiftRegister,
			Summary: "gossip with constant momentum, on [lambda_min, lambda_2]"},
		{Name: "jacobi", Networks: Symmetric | Signed, Plan: unlessAlone(planJacobi),
			Summary: "Jacobi polynomials, which need a dimension and no gap; fast at first, slow later"},
		{Name: "parameter-free", Networks: AnySymmetric, Plan: unlessAlone(planParameterFree),
			Summary: "the best polynomial for the start; it needs global sums, so it is a yardstick"},
		{Name: "finite-time", Networks: AnySymmetric, Plan: unlessAlone(planFiniteTime),
			Summary: "exact after a round for each distinct eigenvalue, where rounding allows"},
		{Name: "spanning-tree", Networks: AnySymmetric, Plan: planSpanningTree,
			Summary: "sum up a tree and send the mean back down"},
		{Name: "pairwise", Networks: AnySymmetric, Plan: unlessAlone(planPairwise(false)),
			Summary: "a random node averages with a random neighbour"},
		{Name: "accelerated-pairwise", Networks: AnySymmetric, Plan: unlessAlone(planPairwise(true)),
			Summary: "pairwise gossip with momentum"},
		{Name: "push-sum", Networks: AnySymmetric | Directed, Default: on(Directed), Plan: planPushSum,
			Summary: "sums over weights, both pushed along the arcs of a directed network"},
	}
	for k := range methods {
		methods[k].Kind = Averaging
	}
	return methods
}

// on makes a method a default on some kinds of network.
func on(kinds NetworkKinds) func(*Case) bool {
	return func(c *Case) bool { return c.Network.Is(kinds) }
}

// unlessAlone spares a plan the single node, on which every method is gossip with nothing to do.
func unlessAlone(plan func(context.Context, *Case) (Plan, error)) func(context.Context, *Case) (Plan, error) {
	return func(ctx context.Context, c *Case) (Plan, error) {
		if c.Network.Graph.Nodes == 1 {
			return planGossip(ctx, c)
		}
		return plan(ctx, c)
	}
}

func planGossip(_ context.Context, c *Case) (Plan, error) {
	switch c.Network.kind {
	case Directed:
		return c.planDirectedGossip()
	case Periodic:
		return c.planPeriodicGossip(), nil
	case Random:
		return c.planRandomGossip()
	}
	s, eps := c.Network.Eigenvalues, c.Options.Eps
	plan := c.recurrencePlan(averaging.Plain(), bounds.GossipOrder(s.Gap.Value, eps), bounds.Gossip{AbsGap: s.AbsGap.Lower()})
	if s.AbsGap.Lower() <= 0 {
		plan.Bound, plan.Envelope = Unknown(whyGossipFails(s)), nil
	}
	plan.Predict = c.predictor(func(ctx context.Context, q *spectral.Quadrature) (Count, error) {
		count, err := q.GossipCount(ctx, s, eps)
		return Known(count), err
	})
	return plan, nil
}

func whyGossipFails(s spectral.Spectrum) string {
	switch {
	case s.AbsGap.Upper() < 0:
		return fmt.Sprintf("rho is %.6g, so plain gossip diverges", s.Rho())
	case s.AbsGap.Error > 0:
		return "abs_gap is 0 to within rounding, so plain gossip has no bound"
	}
	return "W is periodic (lambda_min = -1), so plain gossip never damps the part of the start that alternates; Chebyshev acceleration or lazy weights do"
}

func planChebyshev(cover func(spectral.Spectrum) (chebyshev.Interval, error)) func(context.Context, *Case) (Plan, error) {
	return func(_ context.Context, c *Case) (Plan, error) {
		interval, err := cover(c.Network.Eigenvalues)
		if err != nil {
			return Plan{}, err
		}
		// Over many modes, the squared cosine in the polynomial averages a half.
		rough := interval.Degree(math.Sqrt2 * c.Options.Eps)
		return c.acceleratedPlan(interval, averaging.Chebyshev(interval), bounds.Chebyshev{Interval: interval}, Known(rough)), nil
	}
}

func planShiftRegister(_ context.Context, c *Case) (Plan, error) {
	interval, err := shiftedInterval(c.Network.Eigenvalues)
	if err != nil {
		return Plan{}, err
	}
	plan := c.acceleratedPlan(interval, averaging.ShiftRegister(interval), bounds.ShiftRegister{Interval: interval}, Count{})
	plan.Parameters = append(plan.Parameters, Parameter{"omega", interval.OmegaLimit()})
	return plan, nil
}

// acceleratedPlan predicts by quadrature, or by the rough count where that would take too long.
func (c *Case) acceleratedPlan(interval chebyshev.Interval, recurrence averaging.Recurrence, guarantee bounds.Guarantee, rough Count) Plan {
	eps := c.Options.Eps
	plan := c.recurrencePlan(recurrence, bounds.AcceleratedOrder(c.Network.Eigenvalues.Gap.Value, eps), guarantee)
	plan.Parameters = Parameters{{"lower", interval.Lo}, {"upper", interval.Hi}, {"step", interval.Step()}}
	bound := guarantee.Count(eps)
	plan.Predict = c.predictor(func(ctx context.Context, q *spectral.Quadrature) (Count, error) {
		if q.Seconds(bound) > c.Options.Timeout.Seconds() {
			note := "the quadrature would pass the time limit (--timeout)"
			if rough.known {
				note += ", so this is a rough estimate that assumes a start spread over many eigenvectors"
			}
			return rough.Noting(note), nil
		}
		count, err := q.Count(ctx, recurrence, eps, int(bound))
		return Known(min(count, bound)), err
	})
	return plan
}

// recurrencePlan has all but the predictor.
func (c *Case) recurrencePlan(recurrence averaging.Recurrence, order float64, guarantee bounds.Guarantee) Plan {
	return c.averagingPlan(order, guarantee, func(p *AveragingProblem) algorithms.Method {
		return averaging.NewGossip(matrix.Static{Operator: p.Operator}, recurrence, p.Start).LookAhead()
	})
}

// averagingPlan has all but the predictor. The order may be NaN, and the guarantee nil.
func (c *Case) averagingPlan(order float64, guarantee bounds.Guarantee, start func(*AveragingProblem) algorithms.Method) Plan {
	plan := Plan{New: func(int) (algorithms.Method, error) {
		problem, err := c.Averaging()
		if err != nil {
			return nil, err
		}
		return start(problem), nil
	}}
	if !math.IsNaN(order) {
		plan.Order = Known(order)
	}
	if guarantee != nil {
		plan.guarantee(guarantee, c.Options.Eps)
	}
	if c.Network.Graph.Nodes == 1 {
		plan.Order, plan.Bound = Known(0), Known(0)
	}
	return plan
}

func (c *Case) predictor(count func(context.Context, *spectral.Quadrature) (Count, error)) func(context.Context) (Count, error) {
	return c.unlessConstant(func(ctx context.Context, p *AveragingProblem) (Count, error) { return count(ctx, p.Quadrature()) })
}

// unlessConstant predicts 0 for nodes that agree from the start.
func (c *Case) unlessConstant(count func(context.Context, *AveragingProblem) (Count, error)) func(context.Context) (Count, error) {
	return func(ctx context.Context) (Count, error) {
		problem, err := c.Averaging()
		if err != nil || problem.Start.Constant() {
			return Known(0), err
		}
		return count(ctx, problem)
	}
}
