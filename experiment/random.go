package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/averaging"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/random"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/topologies"
)

// randomRounds are independent and symmetric.
type randomRounds struct {
	draw  matrix.RandomNetwork
	gap   spectral.Estimate // of E[WᵀW]
	mean  spectral.Spectrum // of E[W]
	least float64           // no round has an eigenvalue below this
	idle  float64           // the greatest chance that a node meets no other in a round, where that can be large

	// moments are nil where the bound is the exact error. exact tells whether their ExactCount applies.
	moments *averaging.Moments
	exact   bool
}

func (r *randomRounds) schedule(seed uint64, stream int) matrix.Schedule {
	return r.draw(random.New(seed, "links", stream))
}

func (r *randomRounds) guarantee() bounds.Guarantee {
	return bounds.MeanSquare{C: 1, Rate: r.gap.Lower()}
}

func (r *randomRounds) network(from *source, weights string, messages float64, options Options) *Network {
	n := newNetwork(Random, from, weights, options)
	n.random, n.Spectrum = r, summarizeSpectrum(r.mean)
	n.Contraction = newContraction(spectral.RootGap(r.gap).Value, 1, messages, float64(from.nodes))
	return n
}

func openRandomPairs(from *source, options Options) (*Network, error) {
	if err := memory.Check(options.MaxMemory, from.name, 80*float64(from.nodes)); err != nil {
		return nil, err
	}
	if from.nodes > topologies.MaxNodes {
		return nil, fmt.Errorf("%s has more than the limit of %d nodes", from.name, topologies.MaxNodes)
	}
	// Each pair meets with probability 1/(n − 1), or 1/n if a node is left over.
	nodes, route := float64(from.nodes), spectral.ClosedForm
	gap := spectral.Estimate{Value: nodes / 2 / float64(from.nodes-1+from.nodes%2)}
	if from.nodes == 1 {
		gap.Value, route = 1, spectral.SingleNode
	}
	r := &randomRounds{draw: matrix.RandomPairs(int(from.nodes)), gap: gap, mean: spectral.FromEnds(gap, gap, route)}
	return r.network(from, "matching", float64(from.nodes&^1), options), nil
}

func openMatchings(ctx context.Context, from *source, options Options) (*Network, error) {
	if err := options.ownWeights("under --matchings each pair takes its average"); err != nil {
		return nil, err
	}
	g, err := from.build(options)
	if err != nil {
		return nil, err
	}
	weights, messages, active := make([]float64, 0, g.Edges()), 0.0, make([]float64, g.Nodes())
	for edge := range g.All() {
		chance := 1 / float64(g.Degree(edge.From)+g.Degree(edge.To)-1)
		weights, messages = append(weights, chance/2), messages+2*chance
		active[edge.From] += chance
		active[edge.To] += chance
	}
	mean, err := matrix.FromEdgeWeights(g, weights)
	if err != nil {
		return nil, err
	}
	s, err := spectral.Compute(ctx, mean, options.spectral())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from.name, err)
	}
	// A round is a projection, so E[WᵀW] is E[W].
	r := &randomRounds{draw: matrix.RandomMatchings(g), gap: s.Gap, mean: s, moments: &averaging.Moments{Mean: mean}}
	if g.Edges() > 0 {
		r.idle = 1 - slices.Min(active)
	}
	return r.network(from, "matching", messages, options), nil
}

func withFailingLinks(ctx context.Context, intact *Network, options Options) (*Network, error) {
	if _, err := intact.from.build(options); err != nil {
		return nil, err
	}
	w, err := intact.W()
	if err != nil {
		return nil, err
	}
	gap, _, err := spectral.FailureGap(ctx, w, options.LinkFailure, options.spectral())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", intact.Graph.Name, err)
	}
	up, s := 1-options.LinkFailure, intact.Eigenvalues
	r := &randomRounds{
		draw: matrix.FailingLinks(w, options.LinkFailure), gap: gap, mean: spectral.FromEnds(s.Gap.Scaled(up), s.Top.Scaled(up), s.Route),
		least: s.LambdaMin(), moments: &averaging.Moments{Mean: w.Scaled(up), Up: up}, exact: true,
	}
	if intact.Graph.Edges > 0 {
		r.idle = math.Pow(options.LinkFailure, float64(intact.Graph.MinDegree))
	}
	if intact.Graph.Components > 1 && intact.Is(Symmetric) {
		r.gap = spectral.Estimate{}
	}
	n := r.network(intact.from, intact.Weights, up*intact.arcs(), options)
	n.Notes = append(n.Notes, fmt.Sprintf("each link is down in a round with probability %g", options.LinkFailure))
	return n, nil
}

func (c *Case) planRandomGossip() (Plan, error) {
	problem, err := c.Averaging()
	if err != nil {
		return Plan{}, err
	}
	r, eps := c.Network.random, c.Options.Eps
	plan := c.averagingPlan(bounds.GossipOrder(r.mean.Gap.Value, eps), r.guarantee(), nil)
	c.randomize(&plan, 16*float64(len(problem.Start.Deviation()))+c.Network.scheduleBytes(), func(trial int) algorithms.Method {
		return averaging.NewGossip(r.schedule(c.Options.Seed, trial), averaging.Plain(), problem.Start)
	})
	plan.Resolution = 0 // the error comes with the round
	if r.gap.Lower() <= 0 {
		plan.Bound, plan.Envelope = Unknown("with these weights, a round with links down is not proved to contract in the mean"), nil
	}
	plan.Predict = c.unlessConstant(func(ctx context.Context, problem *AveragingProblem) (Count, error) {
		if r.moments == nil {
			return Known(bounds.MeanSquare{C: 1, Rate: r.gap.Value}.Count(eps)), nil
		}
		return c.momentCount(ctx, *r.moments, r.mean, r.exact, r.guarantee().Count(eps))
	})
	return plan, nil
}

// scheduleBytes is the memory of one draw of a Random network.
func (n *Network) scheduleBytes() float64 {
	if n.random.exact {
		return 16 * float64(n.Graph.Edges)
	}
	return 16 * float64(n.Graph.Nodes)
}
