package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/averaging"
	"github.com/gossipcalc/gossipcalc/algorithms/decentralized"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/random"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/topologies"
	"gonum.org/v1/gonum/mat"
)

var errNeedsSymmetric = errors.New("--link-failure and --matchings need one symmetric W: an undirected graph that does not change, and weights other than a walk")

func (o Options) randomizes() bool { return o.LinkFailure > 0 || o.Matchings }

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

func openChangingFamily(ctx context.Context, from *source, options Options) (*Network, error) {
	if options.randomizes() {
		return nil, errNeedsSymmetric
	}
	if err := options.ownWeights(from.name + " has weights of its own"); err != nil {
		return nil, err
	}
	graphs, err := from.spec.Rounds(options.MaxMemory)
	if err != nil {
		return nil, err
	}
	if graphs == nil {
		return openRandomPairs(from, options)
	}
	rounds := make([]*matrix.General, len(graphs))
	parallel.For(len(graphs), func(t int) { rounds[t] = matrix.FromShares(graphs[t]) })
	sequence, err := matrix.NewSequence(rounds...)
	if err != nil {
		return nil, err
	}
	return newPeriodic(ctx, from, "its own", sequence, options)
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

// alsoChanging extends DIGing to networks that change, and to directed ones that keep the average.
func alsoChanging(method Method) Method {
	fixed := method.Plan
	method.Networks |= Changing | Directed
	method.Plan = func(ctx context.Context, c *Case) (Plan, error) {
		switch n := c.Network; {
		case n.Is(AnySymmetric):
			return fixed(ctx, c)
		case n.Is(Directed) && n.chain.checkAverages() != nil:
			return Plan{}, errors.New("it needs a W whose rows and columns all sum to 1; push-diging needs only the columns")
		case n.Is(Directed) && n.chain.AbsGap.Value == 0:
			return Plan{}, errPeriodic
		case n.Is(Directed):
			return c.planOnChain(ctx, method.Name, n.chain, decentralized.DirectedDIGing)
		}
		return c.planVaryingDIGing(ctx, method.Name)
	}
	return method
}

func (c *Case) planVaryingDIGing(ctx context.Context, name string) (Plan, error) {
	const predictorStream = -1 // so that a prediction never sees the draws of a run
	stream := predictorStream
	network := func() matrix.Schedule {
		schedule, _ := c.Network.Schedule(c.Options.Seed, stream) // these kinds are built already
		return schedule
	}
	plan, err := c.planSolver(ctx, name, func(step float64) (*decentralized.Solver, error) {
		if c.Network.Is(Random) && step == 0 {
			r := c.Network.random
			if r.least <= -1 {
				return nil, errors.New("it has no default step where W has an eigenvalue of -1 or less; give --step, or use lazy weights")
			}
			// A node steps on while it waits for a neighbour. If those steps add up to much more than 1/L, tracking is unstable.
			step = min(math.Pow(1+min(0, r.least), 2)/4, 1-r.idle) / c.problem.Local.L
		}
		return decentralized.VaryingDIGing(c.problem, network, step)
	})
	for p := &plan; err == nil && c.Network.Is(Random) && p != nil; p = p.Fallback {
		start := p.New
		c.randomize(p, 48*float64(c.problem.Nodes()*c.problem.Features())+c.Network.scheduleBytes(), func(trial int) algorithms.Method {
			stream = trial
			defer func() { stream = predictorStream }()
			run, _ := start(trial) // starting a solver cannot fail
			return run
		})
		p.Resolution = 0
	}
	return plan, err
}
