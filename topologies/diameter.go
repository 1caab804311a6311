package topologies

import (
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/memory"
)

// DiameterBounds brackets the greatest distance between two nodes of a
// connected, undirected graph, with at most the given number of breadth-first
// searches. The bounds are equal when the searches prove the diameter, which
// Nodes() of them always do. It panics on a graph that has no diameter.
func (g *Graph) DiameterBounds(searches int) (lower, upper int) {
	if g.directed || g.Components() > 1 {
		panic("topologies: diameter of a directed or disconnected graph")
	}
	n := g.Nodes()
	e := eccentricities{least: memory.Make[int32](n), most: memory.Make[int32](n)}
	for node := range e.most {
		e.most[node] = int32(n - 1)
	}
	e.learn(g.Search().Depth)
	var depth, queue []int32
	for search := 0; search < searches && e.lower < e.upper; search++ {
		if depth == nil {
			depth, queue = memory.Make[int32](n), memory.Make[int32](n)
		}
		// Far nodes raise the lower bound, and central ones cut the upper.
		from := e.farthest
		if search >= 2 && search%2 == 0 && e.central >= 0 {
			from = e.central
		}
		markUnreached(depth)
		g.spread(from, depth, queue)
		e.learn(depth)
	}
	return int(e.lower), int(e.upper)
}

// eccentricities brackets each node's greatest distance by the triangle inequality.
type eccentricities struct {
	least, most       []int32
	lower, upper      int32 // of the diameter
	farthest, central int   // the unsettled nodes with the greatest most and the smallest least
}

func (e *eccentricities) learn(depth []int32) {
	reach := slices.Max(depth)
	e.lower, e.upper, e.central = max(e.lower, reach), 0, -1
	smallest := int32(math.MaxInt32)
	for node, d := range depth {
		least, most := max(e.least[node], d, reach-d), min(e.most[node], reach+d)
		e.least[node], e.most[node] = least, most
		if most > e.upper {
			e.upper, e.farthest = most, node
		}
		if least < smallest && least < most {
			smallest, e.central = least, node
		}
	}
}
