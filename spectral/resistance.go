package spectral

import (
	"errors"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/matrix"
)

// MaxResistanceNodes is the most nodes for which Resistances inverts a matrix.
const MaxResistanceNodes = 3000

// Resistances returns each edge's weight times the effective resistance between
// its ends, in the order of the graph's All. They sum to the number of nodes
// less 1. Beyond MaxResistanceNodes it returns the upper bounds min(1, 2·weight/gap).
// The graph must be connected, and its weights positive.
func Resistances(w *matrix.W, gap float64) ([]float64, error) {
	n := w.Nodes()
	var inverse dense.Matrix
	if n <= MaxResistanceNodes {
		inverse = dense.New(n, n)
		for node := range n {
			row := inverse.Row(node)
			for k := range row {
				row[k] = 1 / float64(n)
			}
			neighbors, weights := w.Row(node)
			for k, neighbor := range neighbors {
				row[neighbor] -= weights[k]
				row[node] += weights[k]
			}
		}
		if !dense.Cholesky(inverse) {
			return nil, errors.New("the eigengap is too small to compute effective resistances")
		}
		dense.Invert(inverse, dense.New(n, n))
	}
	resistances := make([]float64, 0, w.Graph().Edges())
	for node := range n {
		neighbors, weights := w.Row(node)
		for k, neighbor := range neighbors {
			if other := int(neighbor); other > node {
				resistance := 2 / gap
				if inverse.Data != nil {
					resistance = inverse.Row(node)[node] + inverse.Row(other)[other] - 2*inverse.Row(node)[other]
				}
				resistances = append(resistances, min(1, weights[k]*resistance))
			}
		}
	}
	return resistances, nil
}
