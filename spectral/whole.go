package spectral

import (
	"context"
	"errors"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/householder"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
)

// Eigenvalues returns all eigenvalues of a chain whose Balance is known, such as w.General(), the largest
// first. They are good to an absolute 1e-14 or so. It takes O(n³) time, and less on a long, thin graph.
func Eigenvalues(ctx context.Context, p *matrix.General) ([]float64, error) {
	if p.Balance() == nil {
		return nil, errors.New("the matrix is not known to have real eigenvalues; use ComplexEigenvalues")
	}
	s := symmetrize(p)
	m := householder.New(p.Nodes(), s.width)
	s.eachLower(m.Set)
	values, err := m.Eigenvalues(ctx)
	if err != nil {
		return nil, err
	}
	values[floats.NearestIdx(values, 1)] = 1
	slices.Sort(values)
	slices.Reverse(values)
	return values, nil
}
