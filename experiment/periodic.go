package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/averaging"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/topologies"
	"gonum.org/v1/gonum/mat"
)

// periodic is a list of rounds, with 1 less the norm of their product off the constants.
type periodic struct {
	sequence *matrix.Sequence
	gap      spectral.Estimate
}

// FromSequence returns the network that applies the matrices in turn, for ever.
// They are gonum or sparse matrices, non-negative and doubly stochastic, and need not be symmetric.
func FromSequence(ctx context.Context, name string, matrices []mat.Matrix, options Options) (*Network, error) {
	var rounds []*matrix.General
	var union topologies.EdgeList
	for t, m := range matrices {
		given, err := matrix.Accept(m)
		if err != nil {
			return nil, fmt.Errorf("%s: matrix %d: %w", name, t+1, err)
		}
		if given.General == nil {
			given.General = given.W.General()
		}
		rounds, union.Nodes, union.Directed = append(rounds, given.General), max(union.Nodes, given.Graph.Nodes()), union.Directed || given.W == nil
		for node := range given.Graph.Nodes() {
			for _, to := range given.Graph.Neighbors(node) {
				union.Add(node, int(to))
			}
		}
	}
	sequence, err := matrix.NewSequence(rounds...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	g, err := union.Graph()
	if err != nil {
		return nil, err
	}
	options.LargestComponent = false
	network, err := newPeriodic(ctx, newSource(name, g, nil, options), givenWeights, sequence, options)
	if err == nil {
		network.Graph.MergedEdges = 0 // an edge may well serve in several rounds
	}
	return network, err
}

func newPeriodic(ctx context.Context, from *source, weights string, sequence *matrix.Sequence, options Options) (*Network, error) {
	if _, err := options.checkNetwork(); err != nil || options.randomizes() {
		return nil, cmp.Or(err, errNeedsSymmetric)
	}
	if _, err := from.build(options); err != nil {
		return nil, err
	}
	gap, route, err := spectral.PeriodGap(ctx, sequence, options.spectral())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from.name, err)
	}
	n := newNetwork(Periodic, from, weights, options)
	if n.Graph.Components > 1 {
		gap = spectral.Estimate{}
	}
	period, messages := float64(len(sequence.Rounds())), 0.0
	for _, p := range sequence.Rounds() {
		_, sent := p.Traffic()
		messages += float64(sent)
	}
	n.periodic = &periodic{sequence, gap}
	perRound := n.periodic.roundGap
	n.Spectrum = summarizeModulus(spectral.Estimate{Value: perRound(gap.Value), Error: perRound(gap.Value) - perRound(gap.Lower())}, route)
	n.Contraction = newContraction(gap.Value, int(period), messages/period, float64(from.nodes))
	return n, nil
}

// order is that of gossip at the mean rate of a round. If a period is exact, it is
// the logarithm of the nodes to the base of the most values that one node combines.
func (p *periodic) order(eps float64) float64 {
	rounds, combined := p.sequence.Rounds(), 2
	if p.gap.Value < 1 {
		return bounds.GossipOrder(p.roundGap(p.gap.Value), eps)
	}
	for _, round := range rounds {
		for node := range round.Nodes() {
			heard, _ := round.Row(node)
			combined = max(combined, 1+len(heard))
		}
	}
	order := 0.0
	for reached := 1; reached < rounds[0].Nodes(); reached *= combined {
		order++
	}
	return order
}

// roundGap spreads the gap of a period evenly over its rounds.
func (p *periodic) roundGap(gap float64) float64 {
	return -math.Expm1(math.Log1p(-gap) / float64(len(p.sequence.Rounds())))
}

func (p *periodic) guarantee() bounds.Guarantee {
	return bounds.Repeated{Gap: p.gap.Lower(), Period: float64(len(p.sequence.Rounds())), Factor: 1}
}

func (c *Case) planPeriodicGossip() Plan {
	p, eps := c.Network.periodic, c.Options.Eps
	plan := c.averagingPlan(p.order(eps), p.guarantee(), func(problem *AveragingProblem) algorithms.Method {
		return averaging.NewGossip(p.sequence, averaging.Plain(), problem.Start)
	})
	if p.gap.Lower() <= 0 {
		plan.Bound, plan.Envelope = Unknown("no single period is proved to contract"), nil
	}
	plan.Predict = c.unlessConstant(func(_ context.Context, problem *AveragingProblem) (Count, error) {
		period := float64(len(p.sequence.Rounds()))
		if count, ok := circulantCount(problem, eps, p.sequence.Rounds()...); ok {
			return count, nil
		} else if p.gap.Value == 1 {
			return Known(period), nil
		} else if p.gap.Lower() <= 0 {
			return Unknown("no single period contracts"), nil
		}
		return rateCount(max(period, math.Ceil(period*math.Log(eps)/math.Log1p(-p.gap.Value)))), nil
	})
	return plan
}
