package spectral

import (
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/sliced"
	"github.com/gossipcalc/gossipcalc/matrix"
)

// An ordering numbers the nodes so that the entries of a matrix lie near its diagonal.
type ordering struct {
	nodes, place []int32 // the node in each place, and the reverse
	width        int     // the farthest that an entry lies from the diagonal
}

// orderTowards reverses a breadth-first search from the last node, as Cuthill and
// McKee's method does. It is given a matrix, and its transpose unless that has entries in the same places.
func orderTowards(last int32, patterns ...*matrix.General) ordering {
	nodes, width := sliced.BreadthFirst(last, patterns...)
	slices.Reverse(nodes)
	o := ordering{nodes, make([]int32, len(nodes)), width}
	for place, node := range nodes {
		o.place[node] = int32(place)
	}
	return o
}

// narrowOrder searches from the rim of the graph, where the front stays short.
func narrowOrder(patterns ...*matrix.General) ordering {
	best := orderTowards(0, patterns...)
	for o, tries := best, 0; tries < 2; tries++ {
		if o = orderTowards(o.nodes[0], patterns...); o.width < best.width {
			best = o
		}
	}
	return best
}

// eachBelow visits the entries of p that the ordering puts below the diagonal.
func (o ordering) eachBelow(p *matrix.General, visit func(i, j int, value float64)) {
	for i, node := range o.nodes {
		neighbors, weights := p.Row(int(node))
		for k, neighbor := range neighbors {
			if j := int(o.place[neighbor]); j < i {
				visit(i, j, weights[k])
			}
		}
	}
}

// arrange returns the values of the nodes in their order.
func arrange(nodes []int32, values []float64) []float64 {
	arranged := make([]float64, len(values))
	for i, node := range nodes {
		arranged[i] = values[node]
	}
	return arranged
}

func unchanged(_, _ int, value float64) float64 { return value }

// timeReversal lays out the chain that runs backwards, given the transpose of the one that runs forwards.
// Its rows sum to 1, and it moves densities with respect to π as the chain moves distributions.
func timeReversal(transpose *matrix.General, pi []float64, nearby []int32) *sliced.Matrix {
	return sliced.Reweighted(transpose, nearby, func(node, source int, value float64) float64 { return value * (pi[source] / pi[node]) })
}
