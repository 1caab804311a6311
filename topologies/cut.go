package topologies

import (
	"cmp"
	"math"
	"slices"
)

// A Cut parts the nodes of an undirected graph in two.
type Cut struct {
	Side        []int32 // the part of smaller volume, in increasing order
	Edges       []Edge  // those between the parts
	Conductance float64 // their weight over the sum of the degrees in Side
}

// SweepCut returns the cut of least conductance among those that part the nodes
// with low scores from those with high ones. The graph is undirected and
// connected, and has two nodes or more. With a Fiedler vector for the scores, the cut is its bottleneck.
func (g *Graph) SweepCut(scores []float64) Cut {
	order, volume := make([]int32, g.Nodes()), 0.0
	for node := range order {
		order[node] = int32(node)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(scores[a], scores[b]), cmp.Compare(a, b)) })
	for edge := range g.All() {
		volume += 2 * edge.Weight
	}
	inside := make([]bool, g.Nodes())
	var crossing, low, bestLow float64
	best, size := math.Inf(1), 1
	for rank, node := range order[:len(order)-1] {
		inside[node] = true
		for k := g.offsets[node]; k < g.offsets[node+1]; k++ {
			weight := 1.0
			if g.weights != nil {
				weight = g.weights[k]
			}
			if low += weight; inside[g.neighbors[k]] {
				weight = -weight
			}
			crossing += weight
		}
		if conductance := crossing / min(low, volume-low); conductance < best {
			best, size, bestLow = conductance, rank+1, low
		}
	}
	if bestLow > volume/2 {
		return g.cutAround(order[size:])
	}
	return g.cutAround(order[:size])
}

// cutAround sums afresh, since the sweep's running total loses a very light cut to rounding.
func (g *Graph) cutAround(side []int32) Cut {
	cut, inside := Cut{Side: slices.Sorted(slices.Values(side))}, make([]float64, g.Nodes())
	for _, node := range side {
		inside[node] = 1
	}
	var crossing, volume float64
	for edge := range g.All() {
		if volume += edge.Weight * (inside[edge.From] + inside[edge.To]); inside[edge.From] != inside[edge.To] {
			cut.Edges, crossing = append(cut.Edges, edge), crossing+edge.Weight
		}
	}
	cut.Conductance = crossing / volume
	return cut
}
