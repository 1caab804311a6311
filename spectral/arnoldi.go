package spectral

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	denseModulusNodes = 120
	lastResortNodes   = 1000 // for the dense solver, where Arnoldi fails
	basisSize         = 36
	keptVectors       = 14
)

// secondModulus returns 1 − |λ₂|. An eigenvalue of a matrix that is far from normal, as
// on a de Bruijn graph, can be much less accurate than its residual. So it is found again from
// the transpose with slightly scaled rows, and how far that moves it tells its condition.
func secondModulus(ctx context.Context, p, transpose *matrix.General, options Options) (Estimate, Route, error) {
	const nudge, wellConditioned = 1e-9, 1e3
	scales := randomVector(p.Nodes(), options.Seed+1)
	for k := range scales {
		scales[k] = 1 + nudge*scales[k]
	}
	both := func(solve func(p *matrix.General, scales []float64) (Estimate, error)) (Estimate, error) {
		var gaps [2]Estimate
		var errs [2]error
		parallel.For(2, func(k int) { gaps[k], errs[k] = solve([]*matrix.General{p, transpose}[k], [][]float64{nil, scales}[k]) })
		gap, moved := gaps[0], math.Abs(gaps[0].Value-gaps[1].Value)
		if moved <= wellConditioned*nudge {
			gap.Error += min(4*moved, gap.Error*10*moved/nudge)
		} else {
			gap.Error += 4 * moved
		}
		if err := cmp.Or(errs[0], errs[1]); err != nil || gap.Error <= max(0.1*math.Abs(gap.Value), 1e-12) {
			return gap, err
		}
		return gap, fmt.Errorf("%w: the matrix is so far from normal that rounding decides its eigenvalues", ErrNotConverged)
	}
	if p.Nodes() > denseModulusNodes {
		gap, err := both(func(p *matrix.General, scales []float64) (Estimate, error) {
			return arnoldiGap(ctx, p, scales, options)
		})
		if !errors.Is(err, ErrNotConverged) || p.Nodes() > lastResortNodes {
			return gap, Arnoldi, err
		}
	}
	gap, err := both(denseModulusGap)
	return gap, Dense, err
}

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

// ComplexEigenvalues returns all eigenvalues of a matrix by falling modulus, but with 1 first. It takes O(n³) time.
// Where the matrix is far from normal, rounding can move them a long way.
func ComplexEigenvalues(p *matrix.General) ([]complex128, error) {
	return complexEigenvalues(denseOf(p))
}

func complexEigenvalues(m dense.Matrix) ([]complex128, error) {
	var eigen mat.Eigen
	if !eigen.Factorize(mat.NewDense(m.Rows, m.Cols, m.Data), mat.EigenNone) {
		return nil, ErrNotConverged
	}
	values := eigen.Values(nil)
	one := slices.Index(values, slices.MinFunc(values, func(a, b complex128) int { return cmp.Compare(cmplx.Abs(a-1), cmplx.Abs(b-1)) }))
	values[one], values[0] = values[0], 1
	slices.SortStableFunc(values[1:], byFallingModulus)
	return values, nil
}

func byFallingModulus(a, b complex128) int { return cmp.Compare(cmplx.Abs(b), cmplx.Abs(a)) }

func denseModulusGap(p *matrix.General, scales []float64) (Estimate, error) {
	m := denseOf(p)
	for row, scale := range scales {
		floats.Scale(scale, m.Row(row))
	}
	values, err := complexEigenvalues(m)
	if err != nil {
		return Estimate{}, err
	}
	return Estimate{1 - cmplx.Abs(values[1]), float64(p.Nodes()+4) * ulp}, nil
}

// An arnoldi process runs on a power of the matrix, off the constants. The power
// spreads out moduli that crowd together, and spares most of the orthogonalisation.
type arnoldi struct {
	scales      []float64 // of the rows, or nil
	p           *matrix.General
	power       int
	centreEvery int          // products, before the rounding along the constants can show
	basis       dense.Matrix // a vector in each row
	h           *mat.Dense   // with a row more than it has columns
	scratch     []float64
}

func arnoldiGap(ctx context.Context, p *matrix.General, scales []float64, options Options) (Estimate, error) {
	n := p.Nodes()
	a := &arnoldi{p: p, scales: scales, power: 16, centreEvery: 1, basis: dense.New(basisSize+1, n), h: mat.NewDense(basisSize+1, basisSize, nil), scratch: make([]float64, n)}
	start, shrink := a.basis.Row(0), 0.0
	copy(start, randomVector(n, options.Seed))
	for range 3 {
		if shrink = a.apply(start, start); !(shrink > 1e-100) {
			return Estimate{}, fmt.Errorf("%w: powers of the matrix vanish, so its second eigenvalue is 0 or close to it", ErrNotConverged)
		}
		floats.Scale(1/shrink, start)
	}
	rate := math.Abs(math.Log(shrink)) / float64(a.power)
	a.power, a.centreEvery = int(max(1, min(3/rate, 400))), int(max(1, min(6/rate, 400)))
	budget := min(maxWork/2, max(1e8, math.Pow(float64(n), 3)))
	for size, restarts, work := 0, 0, 0.0; work < budget; work += (basisSize - keptVectors) * (float64(a.power)*entries(p) + basisSize*float64(n)) {
		size = a.extend(ctx, size)
		if err := ctx.Err(); err != nil {
			return Estimate{}, err
		}
		var eigen mat.Eigen
		if !eigen.Factorize(a.h.Slice(0, size, 0, size), mat.EigenRight) {
			break
		}
		values, order := eigen.Values(nil), make([]int, size)
		var vectors mat.CDense
		eigen.VectorsTo(&vectors)
		for k := range order {
			order[k] = k
		}
		slices.SortStableFunc(order, func(i, j int) int { return byFallingModulus(values[i], values[j]) })
		largest, power := cmplx.Abs(values[order[0]]), float64(a.power)
		residual := a.h.At(size, size-1) * cmplx.Abs(vectors.At(size-1, order[0]))
		gap := Estimate{Value: -math.Expm1(math.Log(largest) / power)}
		gap.Error = (1-gap.Value)*residual/largest/power + 64*ulp
		if size < basisSize || gap.Error <= max(options.tolerance(n)/8*math.Abs(gap.Value), 128*ulp) {
			return gap, nil
		}
		size = a.restart(values, &vectors, order)
		// Slow progress calls for a higher power, from a blend of the best vectors so far.
		if restarts++; restarts%2 == 0 && rate*power < 50 && a.power < 400 {
			for k := 1; k < size; k++ {
				floats.Add(start, a.basis.Row(k))
			}
			floats.Scale(1/floats.Norm(start, 2), start)
			a.h.Zero()
			a.power, size = 4*a.power, 0
		}
	}
	return Estimate{}, fmt.Errorf("%w: too many eigenvalues have nearly the same modulus; a larger --tol may do", ErrNotConverged)
}

// apply returns the norm of the product. dst may be v.
func (a *arnoldi) apply(dst, v []float64) float64 {
	var mean [1]float64
	from, to := dst, a.scratch
	copy(from, v)
	for k := range a.power {
		if a.p.Multiply(to, from); a.scales != nil {
			floats.Mul(to, a.scales)
		}
		if from, to = to, from; (k+1)%a.centreEvery == 0 {
			matrix.Center(from, mean[:])
		}
	}
	copy(dst, from)
	return math.Sqrt(matrix.Center(dst, mean[:]))
}

// extend fills the basis and returns its size, which falls short if it spans an invariant subspace.
func (a *arnoldi) extend(ctx context.Context, size int) int {
	for ; size < basisSize && ctx.Err() == nil; size++ {
		next, shares := a.basis.Row(size+1), make([]float64, size+1)
		before := a.apply(next, a.basis.Row(size))
		for range 2 {
			rows.Dots(shares, a.basis.Data, next)
			for k, share := range shares {
				a.h.Set(k, size, a.h.At(k, size)+share)
			}
			floats.Scale(-1, shares)
			rows.Accumulate(next, a.basis.Data, shares)
		}
		norm := math.Sqrt(matrix.Center(next, shares[:1]))
		if a.h.Set(size+1, size, norm); norm <= 1e-13*before {
			return size + 1
		}
		floats.Scale(1/norm, next)
	}
	return size
}

// restart shrinks the basis to the span of the leading Ritz vectors, and returns its size.
func (a *arnoldi) restart(values []complex128, vectors *mat.CDense, order []int) int {
	span, kept := mat.NewDense(basisSize, keptVectors+1, nil), 0
	for _, k := range order {
		if kept >= keptVectors || imag(values[k]) < 0 {
			continue
		}
		for row := range basisSize {
			span.Set(row, kept, real(vectors.At(row, k)))
			span.Set(row, kept+1, imag(vectors.At(row, k)))
		}
		if kept++; imag(values[k]) > 0 {
			kept++
		}
	}
	var qr mat.QR
	var q, left, projected mat.Dense
	qr.Factorize(span.Slice(0, basisSize, 0, kept))
	qr.QTo(&q)
	y := q.Slice(0, basisSize, 0, kept)
	left.Mul(y.T(), a.h.Slice(0, basisSize, 0, basisSize))
	projected.Mul(&left, y)
	remainder := a.h.At(basisSize, basisSize-1)
	a.h.Zero()
	a.h.Copy(&projected)
	for k := range kept {
		a.h.Set(kept, k, remainder*y.At(basisSize-1, k))
	}
	n := a.basis.Cols
	rotated := dense.New(kept, n)
	dense.AddProduct(rotated, 1, dense.Of(kept, basisSize, mat.DenseCopyOf(y.T()).RawMatrix().Data), dense.Of(basisSize, n, a.basis.Data))
	copy(a.basis.Data, rotated.Data)
	copy(a.basis.Row(kept), a.basis.Row(basisSize))
	return kept
}
