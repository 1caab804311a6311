package spectral

import (
	"cmp"
	"context"
	"errors"
	"math/cmplx"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/householder"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/cmplxs"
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

// ComplexEigenvalues returns all eigenvalues of a matrix by falling modulus, but with 1 first. It takes O(n³) time.
// Where the matrix is far from normal, rounding can move them a long way.
func ComplexEigenvalues(p *matrix.General) ([]complex128, error) {
	return ComplexEigenvaluesContext(context.Background(), p)
}

// ComplexEigenvaluesContext is ComplexEigenvalues that stops when the context ends.
func ComplexEigenvaluesContext(ctx context.Context, p *matrix.General) ([]complex128, error) {
	return complexEigenvalues(ctx, denseOf(p))
}

func complexEigenvalues(ctx context.Context, m dense.Matrix) ([]complex128, error) {
	values, err := householder.ComplexEigenvalues(ctx, m)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), ErrNotConverged)
	}
	values[cmplxs.NearestIdx(values, 1)], values[0] = values[0], 1
	slices.SortStableFunc(values[1:], byFallingModulus)
	return values, nil
}

func byFallingModulus(a, b complex128) int { return cmp.Compare(cmplx.Abs(b), cmplx.Abs(a)) }

func denseOf(p *matrix.General) dense.Matrix {
	m := dense.New(p.Nodes(), p.Nodes())
	for row := range p.Nodes() {
		columns, weights := p.Row(row)
		m.Row(row)[row] = p.Diagonal(row)
		for k, column := range columns {
			m.Row(row)[column] = weights[k]
		}
	}
	return m
}
