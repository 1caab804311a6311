package matrix

import (
	"fmt"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/topologies"
	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"
)

// CSR returns a copy of W with sorted rows and a stored diagonal.
func (w *W) CSR() *sparse.CSR { return compressed(w, len(w.weights)) }

// Dense returns a copy of W in full storage.
func (w *W) Dense() *mat.SymDense {
	dense := mat.NewSymDense(w.Nodes(), nil)
	for node := range w.Nodes() {
		dense.SetSym(node, node, w.Diagonal(node))
		neighbors, weights := w.Row(node)
		for k, neighbor := range neighbors {
			dense.SetSym(node, int(neighbor), weights[k])
		}
	}
	return dense
}

// How far an entry may be from its mirror image, or a row sum from 1, by rounding alone.
const roundingSlack = 1e-12

// FromMatrix returns the W held in a gonum or sparse matrix, which must be
// symmetric with rows that sum to 1. Its graph has an edge for each non-zero pair.
func FromMatrix(m mat.Matrix) (*W, error) {
	n, columns := m.Dims()
	if n != columns {
		return nil, fmt.Errorf("W must be square, not %d by %d", n, columns)
	}
	entries, err := mergedEntries(m)
	if err != nil {
		return nil, err
	}
	sums := make([]float64, n)
	for _, e := range entries {
		sums[e.low] += e.upper
		sums[e.high] += e.lower
	}
	for row, sum := range sums {
		if !(math.Abs(sum-1) <= roundingSlack) {
			return nil, fmt.Errorf("row %d of W sums to %.13g, not 1: set each diagonal entry to 1 minus the rest of its row", row, sum)
		}
	}
	list := topologies.EdgeList{Nodes: n}
	var weights []float64
	for _, e := range entries {
		if e.low == e.high {
			continue
		}
		if math.Abs(e.upper-e.lower) > roundingSlack {
			return nil, fmt.Errorf("W is not symmetric: entry (%d, %d) is %g but (%d, %d) is %g", e.low, e.high, e.upper, e.high, e.low, e.lower)
		}
		list.Add(e.low, e.high)
		weights = append(weights, (e.upper+e.lower)/2)
	}
	g, err := list.Graph()
	if err != nil {
		return nil, err
	}
	return FromEdgeWeights(g, weights)
}

// A pair holds the entries (low, high) and (high, low). A diagonal entry is in upper.
type pair struct {
	low, high    int
	upper, lower float64
}

// mergedEntries lists the non-zero pairs of a square matrix in order, adding up repeated entries.
func mergedEntries(m mat.Matrix) (pairs []pair, err error) {
	n, _ := m.Dims()
	add := func(i, j int, value float64) {
		switch {
		case min(i, j) < 0 || max(i, j) >= n:
			err = fmt.Errorf("W has an entry at (%d, %d), outside its %d rows and columns", i, j, n)
		case value == 0:
		case i <= j:
			pairs = append(pairs, pair{low: i, high: j, upper: value})
		default:
			pairs = append(pairs, pair{low: j, high: i, lower: value})
		}
	}
	if stored, ok := m.(mat.NonZeroDoer); ok {
		stored.DoNonZero(add)
	} else {
		for i := range n {
			for j := range n {
				add(i, j, m.At(i, j))
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		if a.low != b.low {
			return a.low - b.low
		}
		return a.high - b.high
	})
	merged := pairs[:0]
	for _, p := range pairs {
		if last := len(merged) - 1; last >= 0 && merged[last].low == p.low && merged[last].high == p.high {
			merged[last].upper += p.upper
			merged[last].lower += p.lower
		} else {
			merged = append(merged, p)
		}
	}
	return merged, err
}
