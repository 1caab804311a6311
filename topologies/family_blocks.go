package topologies

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/random"
)

// blocks is the stochastic block model; with one block it is the Erdős–Rényi graph.
type blocks struct {
	n               int64
	runs            []blockRun
	inside, between float64
}

// A blockRun is a number of consecutive blocks of one size.
type blockRun struct{ count, size int64 }

func parseErdosRenyi(a *arguments) model {
	p, given := a.density("p")
	if !given {
		p = a.real("p", 1)
	}
	return blocks{n: a.nodes, runs: []blockRun{{1, a.nodes}}, inside: p}
}

func parseBlocks(a *arguments) model {
	b := blocks{n: a.nodes, inside: a.real("p", 1), between: a.real("q", 1)}
	count := a.wholeOr("blocks", min(2, b.n), b.n)
	if len(a.size) == 1 {
		b.runs = []blockRun{{b.n % count, b.n/count + 1}, {count - b.n%count, b.n / count}}
		return b
	}
	if a.has("blocks") && count != int64(len(a.size)) {
		a.fail("the size lists %d blocks but blocks is %d; leave blocks out", len(a.size), count)
	}
	for _, size := range a.size {
		b.runs = append(b.runs, blockRun{1, size})
	}
	return b
}

func (b blocks) edges() float64 {
	inside := 0.0
	for _, run := range b.runs {
		inside += float64(run.count) * pairs(run.size)
	}
	return b.inside*inside + b.between*max(0, pairs(b.n)-inside)
}

// blockEnd returns the first node after the block that holds a node.
func (b blocks) blockEnd(node int) int {
	start := 0
	for _, run := range b.runs {
		size, end := int(run.size), start+int(run.count*run.size)
		if node < end {
			return node + size - (node-start)%size
		}
		start = end
	}
	return start
}

func (b blocks) build(seed uint64) (*Graph, error) {
	n := int(b.n)
	insideGap, betweenGap := -1/math.Log1p(-b.inside), -1/math.Log1p(-b.between)
	density := b.edges() / max(1, pairs(b.n))
	pieces := parallel.Map(n, rowGrain, func(lo, hi int) []int32 {
		rng := random.New(seed, "blocks", lo)
		// Room for the mean number of edges to later nodes, and some more.
		ends := make([]int32, 0, int(2.1*density*float64(hi-lo)*float64(n-(lo+hi)/2))+64)
		for node, end := lo, lo; node < hi; node++ {
			if node == end {
				end = b.blockEnd(node)
			}
			ends = appendSampled(ends, rng, node, node+1, end, insideGap)
			ends = appendSampled(ends, rng, node, end, n, betweenGap)
		}
		return ends
	})
	return fromEnds(b.n, slices.Concat(pieces...))
}

// appendSampled joins a node to each of lo to hi-1 independently, by jumping
// over geometrically distributed gaps of the given scale.
func appendSampled(ends []int32, rng *rand.Rand, node, lo, hi int, scale float64) []int32 {
	for ; lo < hi; lo++ {
		gap := rng.ExpFloat64() * scale
		if !(gap < float64(hi-lo)) {
			break
		}
		lo += int(gap)
		ends = append(ends, int32(node), int32(lo))
	}
	return ends
}
