package experiment

import (
	"context"
	"errors"
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/decentralized"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/matrix"
)

var errNeedsSymmetric = errors.New("--link-failure and --matchings need one symmetric W: an undirected graph that does not change, and weights other than a walk")

func (o Options) randomizes() bool { return o.LinkFailure > 0 || o.Matchings }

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
