package spectral

import (
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/memory"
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
	n := patterns[0].Nodes()
	o := ordering{nodes: make([]int32, 0, n), place: slices.Repeat([]int32{-1}, n)}
	visit := func(node int32) {
		if o.place[node] < 0 {
			o.place[node], o.nodes = int32(n-1-len(o.nodes)), append(o.nodes, node)
		}
	}
	visit(last)
	for head, unseen := 0, int32(0); len(o.nodes) < n; head++ {
		for ; head == len(o.nodes); unseen++ { // another component
			visit(unseen)
		}
		for _, p := range patterns {
			neighbors, _ := p.Row(int(o.nodes[head]))
			for _, neighbor := range neighbors {
				visit(neighbor)
			}
		}
		// All that is left lies within this distance of the nodes that are not yet searched.
		o.width = max(o.width, len(o.nodes)-1-head)
	}
	slices.Reverse(o.nodes)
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

// layOut prepares fast products with the Laplacian whose weights are the entries of p off the diagonal, each times a factor.
func layOut(p *matrix.General, nearby []int32, factor func(row, column int) float64) *sliced.Matrix {
	_, entries := p.Traffic()
	r := sliced.Rows{Offsets: memory.Make[int32](p.Nodes() + 1), Columns: memory.Make[int32](entries), Weights: memory.Make[float64](entries)}
	for row := range p.Nodes() {
		columns, weights := p.Row(row)
		first := int(r.Offsets[row])
		for k, column := range columns {
			r.Columns[first+k], r.Weights[first+k] = column, weights[k]*factor(row, int(column))
		}
		r.Offsets[row+1] = int32(first + len(columns))
	}
	return sliced.New(r, nearby)
}

// timeReversal lays out the chain that runs backwards, given the transpose of the one that runs forwards.
// Its rows sum to 1, and it moves densities with respect to π as the chain moves distributions.
func timeReversal(transpose *matrix.General, pi []float64, nearby []int32) *sliced.Matrix {
	return layOut(transpose, nearby, func(node, source int) float64 { return pi[source] / pi[node] })
}
