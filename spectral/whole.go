package spectral

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/householder"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"
)

// symmetrized returns the symmetric matrix that a reversible chain is similar to.
func symmetrized(p *matrix.General) dense.Matrix {
	if !p.RowStochastic() {
		p = p.T()
	}
	s, root := denseOf(p), roots(p.Balance())
	for row := range s.Rows {
		floats.Scale(root[row], s.Row(row))
		floats.Div(s.Row(row), root)
	}
	return s
}

// Eigenvalues returns all eigenvalues of a chain whose Balance is known, such as
// w.General(), the largest first. They are good to an absolute 1e-14 or so. It takes O(n³) time.
func Eigenvalues(ctx context.Context, p *matrix.General) ([]float64, error) {
	if p.Balance() == nil {
		return nil, errors.New("the matrix is not known to have real eigenvalues; use ComplexEigenvalues")
	}
	values, off, err := householder.Tridiagonalize(ctx, symmetrized(p))
	if err != nil {
		return nil, err
	}
	if !(gonum.Implementation{}).Dsterf(len(values), values, off) {
		return nil, ErrNotConverged
	}
	values[floats.NearestIdx(values, 1)] = 1
	slices.Reverse(values)
	return values, nil
}

// Fiedler returns a unit eigenvector of λ₂, with an entry for each node and a
// first entry that is not negative. W is connected, with positive edge weights and two nodes or more.
func Fiedler(ctx context.Context, w *matrix.W, options Options) (vector []float64, err error) {
	if n := w.Nodes(); n < 2 || w.Graph().Components() > 1 || !newProblem(w, options).positive {
		return nil, errors.New("a Fiedler vector needs a connected graph of two nodes or more, with positive weights")
	} else if n > denseNodes {
		vector, err = iterateFiedler(ctx, w, options)
	} else {
		vector, err = denseFiedler(w)
	}
	if err == nil && vector[0] < 0 {
		floats.Scale(-1, vector)
	}
	return vector, err
}

func denseFiedler(w *matrix.W) ([]float64, error) {
	// Taking 3/n off every entry moves the constants to the bottom, however small the gap.
	shifted := w.Dense()
	floats.AddConst(-3/float64(w.Nodes()), shifted.RawSymmetric().Data)
	var eigen mat.EigenSym
	if !eigen.Factorize(shifted, true) {
		return nil, ErrNotConverged
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	return mat.Col(nil, w.Nodes()-1, &vectors), nil
}

func iterateFiedler(ctx context.Context, w *matrix.W, options Options) ([]float64, error) {
	options.Tol = options.tolerance(w.Nodes())
	it, err := slowestMode(ctx, w, nil, options)
	if err != nil {
		return nil, fmt.Errorf("the Fiedler vector: %w", err)
	}
	return matrix.Unpack(w.Laplacian(), it.Vector()).RawMatrix().Data, nil
}

// inverseTrace returns the trace of the inverse of a positive definite matrix, which it spoils, or NaN for any other.
func inverseTrace(m dense.Matrix) (trace float64) {
	if !dense.Cholesky(m) {
		return math.NaN()
	}
	dense.Invert(m, dense.New(m.Rows, m.Cols))
	for k := range m.Rows {
		trace += m.Row(k)[k]
	}
	return trace
}

// Kemeny returns Σ 1/(1 − λ) over all eigenvalues but the first: the expected steps
// from any node to one drawn from the stationary distribution. The chain's graph is strongly connected.
func Kemeny(p *matrix.General) float64 {
	n := p.Nodes()
	// Adding a matrix of rank one turns the eigenvalue 0 of I − P into 1, and leaves the others.
	shifted := func(m dense.Matrix, unit []float64) dense.Matrix {
		for row := range n {
			floats.Scale(-1, m.Row(row))
			floats.AddScaled(m.Row(row), unit[row], unit)
			m.Row(row)[row]++
		}
		return m
	}
	if p.Balance() != nil {
		return inverseTrace(shifted(symmetrized(p), roots(p.Balance()))) - 1
	}
	var inverse mat.Dense
	if err := inverse.Inverse(mat.NewDense(n, n, shifted(denseOf(p), uniformUnit(n)).Data)); err != nil {
		return math.NaN()
	}
	return inverse.Trace() - 1
}

// EffectiveNeighbors returns by what factor gossip cuts the variance of noise that
// nodes add in every round and that fades by the given decay, from 1 for no edges to n for the
// complete graph. The chain's Balance is known. The result is NaN if the variance has no limit.
// See Vogels, Hendrikx and Jaggi, NeurIPS 2022.
func EffectiveNeighbors(p *matrix.General, decay float64) float64 {
	// The mean of λ²/(1 − decay·λ²) follows from that of 1/(1 − decay·λ²).
	n := p.Nodes()
	m := dense.New(n, n)
	for k := range n {
		m.Row(k)[k] = 1
	}
	dense.AddGram(m, -decay, symmetrized(p))
	return decay / (1 - decay) / (inverseTrace(m)/float64(n) - 1)
}
