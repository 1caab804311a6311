package experiment

import (
	"context"
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/averaging"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/spectral"
)

func planJacobi(_ context.Context, c *Case) (Plan, error) {
	interval, err := shiftedInterval(c.Network.Eigenvalues)
	if err != nil {
		return Plan{}, err
	}
	dimension, eps := c.Network.dimension(c.Options), c.Options.Eps
	recurrence := averaging.Jacobi(dimension)
	plan := c.recurrencePlan(recurrence, math.NaN(), nil)
	plan.Order = Unknown("the error falls like a power of t, so there is none in log(1/eps)")
	plan.Parameters = Parameters{{"dimension", dimension}}
	plan.Predict = c.predictor(func(ctx context.Context, q *spectral.Quadrature) (Count, error) {
		// Enough steps to tell the slowest modes apart, which decide a long run.
		steps := min(3*float64(c.Network.Graph.Nodes), 2*interval.Degree(1e-6)+20)
		if q.Seconds(steps) > c.Options.Timeout.Seconds() {
			return Unknown("the quadrature would pass the time limit (--timeout)"), nil
		}
		limit := max(steps, c.Options.Timeout.Seconds()/15/(0.4e-9*steps+3e-8))
		count, err := q.CountWithin(ctx, recurrence, eps, int(min(limit, math.MaxInt32)), int(steps))
		if math.IsInf(count, 1) {
			return Unknown(fmt.Sprintf("more than %.2g rounds, which is as far as the time limit lets it look (--timeout)", limit)), err
		}
		return Known(count), err
	})
	return plan, nil
}

func planParameterFree(_ context.Context, c *Case) (Plan, error) {
	s, eps := c.Network.Eigenvalues, c.Options.Eps
	interval, err := shiftedInterval(s)
	if err != nil {
		return Plan{}, err
	}
	// No polynomial beats it, so it has Chebyshev's bound.
	plan := c.averagingPlan(bounds.AcceleratedOrder(s.Gap.Value, eps), bounds.Chebyshev{Interval: interval}, func(p *AveragingProblem) algorithms.Method {
		return averaging.NewParameterFree(p.Operator, p.Start)
	})
	plan.Predict = c.predictor(func(ctx context.Context, q *spectral.Quadrature) (Count, error) {
		count, err := q.LeastCount(ctx, eps, int(interval.Degree(eps)))
		return Known(min(count, interval.Degree(eps))), err
	})
	return plan, nil
}

// Work that takes cubic time is done up to this many nodes, unless Exact is set.
const denseNodes = 2000

// checkDense returns why so many dense matrices of the network's size are not to be worked on, or nil.
func (n *Network) checkDense(what string, matrices float64, options Options) error {
	nodes := float64(n.Graph.Nodes)
	if nodes > denseNodes && !options.Exact {
		return fmt.Errorf("%s is computed up to %d nodes, and beyond that with --exact", what, denseNodes)
	}
	return memory.Check(options.MaxMemory, what, 8*matrices*nodes*nodes)
}

func planFiniteTime(ctx context.Context, c *Case) (Plan, error) {
	if err := c.Network.checkDense("it needs the whole spectrum, which", 2, c.Options); err != nil {
		return Plan{}, err
	}
	w, err := c.Network.W()
	if err != nil {
		return Plan{}, err
	}
	c.Options.stage("whole spectrum")
	values, err := spectral.Eigenvalues(ctx, w.General())
	if err != nil {
		return Plan{}, err
	}
	for k, value := range values {
		values[k] = 1 - value
	}
	method, eps := averaging.NewFiniteTime(values[1:]), c.Options.Eps
	rounds := float64(len(method.Roots))
	if !(method.Noise <= eps) {
		return Plan{}, fmt.Errorf("it is exact after %.0f rounds on paper, but rounding could leave an error of %.1g, above eps", rounds, method.Noise)
	}
	plan := c.recurrencePlan(method.Recurrence(), rounds, nil)
	plan.Bound, plan.Parameters = Known(rounds), Parameters{{"rounding", method.Noise}}
	plan.Predict = c.predictor(func(ctx context.Context, q *spectral.Quadrature) (Count, error) {
		count, err := q.Count(ctx, method.Recurrence(), eps, int(rounds))
		return Known(min(count, rounds)), err
	})
	return plan, nil
}

func planSpanningTree(_ context.Context, c *Case) (Plan, error) {
	g, err := c.Network.Topology()
	if err != nil {
		return Plan{}, err
	}
	const searchWork = 5e7 // entries that the search for a centre may read
	root, height := g.Center(max(4, searchWork/(g.Nodes()+2*g.Edges())))
	plan := c.averagingPlan(float64(c.Network.Graph.DiameterBounds[0]), nil, func(p *AveragingProblem) algorithms.Method {
		return averaging.NewSpanningTree(g, root, p.Start)
	})
	rounds := Known(2 * float64(height))
	plan.Bound, plan.Parameters = rounds, Parameters{{"root", float64(root)}}
	plan.Predict = c.unlessConstant(func(context.Context, *AveragingProblem) (Count, error) { return rounds, nil })
	return plan, nil
}
