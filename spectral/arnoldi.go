package spectral

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"github.com/gossipcalc/gossipcalc/internal/sliced"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	basisSize   = 36
	keptVectors = 14
)

// An arnoldi process runs on a power of the matrix, off the constants. The power
// spreads out moduli that crowd together, and spares most of the orthogonalisation.
type arnoldi struct {
	laplacian     *sliced.Matrix
	shortfalls    []float64 // 1 less the sum of each row, or nil if that is 0
	power         int
	centreEvery   int          // products, before the rounding along the constants can show
	basis         dense.Matrix // a vector in each row
	h             *mat.Dense   // with a row more than it has columns
	invariant     bool         // the basis spans a subspace that the matrix keeps
	scratch, lost []float64
}

// newArnoldi takes p with its rows scaled, or as it is if its rows sum to 1 and scales is nil.
func newArnoldi(p *matrix.General, scales []float64, nearby []int32) *arnoldi {
	n := p.Nodes()
	a := &arnoldi{power: 16, centreEvery: 1, basis: dense.New(basisSize+1, n), h: mat.NewDense(basisSize+1, basisSize, nil), scratch: make([]float64, n)}
	if scales == nil {
		a.laplacian = sliced.Reweighted(p, nearby, unchanged)
		return a
	}
	a.laplacian, a.lost = sliced.Reweighted(p, nearby, func(row, _ int, value float64) float64 { return value * scales[row] }), make([]float64, n)
	for _, node := range a.laplacian.Order() {
		_, weights := p.Row(int(node))
		a.shortfalls = append(a.shortfalls, 1-scales[node]*(p.Diagonal(int(node))+floats.Sum(weights)))
	}
	return a
}

func arnoldiGap(ctx context.Context, p *matrix.General, scales []float64, nearby []int32, options Options) (Estimate, error) {
	n, a := p.Nodes(), newArnoldi(p, scales, nearby)
	start, shrink := a.basis.Row(0), 0.0
	copy(start, randomVector(n, options.Seed))
	for range 3 {
		if shrink = a.apply(start, start); !(shrink > 1e-100) {
			return Estimate{}, fmt.Errorf("%w: powers of the matrix vanish, so its second eigenvalue is 0 or close to it", ErrNotConverged)
		}
		floats.Scale(1/shrink, start)
	}
	rate := math.Abs(math.Log(shrink)) / float64(a.power)
	a.power, a.centreEvery = int(max(1, min(16/rate, 64))), int(max(1, min(6/rate, 400)))
	budget := min(2*maxWork, max(1e8, math.Pow(float64(n), 3)))
	before := math.Inf(1) // the error some restarts ago
	for size, restarts, work := 0, 0, 0.0; work < budget; {
		// A look at the Ritz values costs as much as reading some millions of entries, so cheap vectors come in larger batches.
		vectorWork := float64(a.power)*entries(p) + basisSize*float64(n)
		wanted := min(basisSize, max(keptVectors, size+4+int(2e7/vectorWork)))
		work += float64(wanted-size) * vectorWork
		if size = a.extend(ctx, size, wanted); ctx.Err() != nil {
			return Estimate{}, ctx.Err()
		}
		r, ok := a.ritz(size)
		if !ok {
			break
		}
		largest, power := cmplx.Abs(r.values[r.order[0]]), float64(a.power)
		residual := a.h.At(size, size-1) * cmplx.Abs(r.vectors.At(size-1, r.order[0]))
		gap := Estimate{Value: -math.Expm1(math.Log(largest) / power)}
		gap.Error = (1-gap.Value)*residual/largest/power + 64*ulp
		if a.invariant || gap.Error <= max(options.tolerance(n)/8*math.Abs(gap.Value), 128*ulp) {
			return gap, nil
		}
		if size < basisSize {
			continue
		}
		size = a.restart(r)
		if restarts++; restarts%4 != 1 {
			continue
		}
		// Slow progress calls for a higher power, from a blend of the best vectors so far.
		slow := gap.Error > before/3
		if before = gap.Error; slow && rate*power < 50 && a.power < 400 {
			for k := 1; k < size; k++ {
				floats.Add(start, a.basis.Row(k))
			}
			floats.Scale(1/floats.Norm(start, 2), start)
			a.h.Zero()
			a.power, size, restarts, before = 4*a.power, 0, 0, math.Inf(1)
		}
	}
	return Estimate{}, fmt.Errorf("%w: too many eigenvalues have nearly the same modulus; a larger --tol may do", ErrNotConverged)
}

// ritzPairs are the eigenpairs of the matrix within the basis.
type ritzPairs struct {
	values  []complex128
	vectors mat.CDense
	order   []int // by falling modulus
}

func (a *arnoldi) ritz(size int) (r ritzPairs, ok bool) {
	var eigen mat.Eigen
	if !eigen.Factorize(a.h.Slice(0, size, 0, size), mat.EigenRight) {
		return r, false
	}
	r.values = eigen.Values(nil)
	eigen.VectorsTo(&r.vectors)
	for k := range size {
		r.order = append(r.order, k)
	}
	slices.SortStableFunc(r.order, func(i, j int) int { return byFallingModulus(r.values[i], r.values[j]) })
	return r, true
}

// apply returns the norm of the product. dst may be v.
func (a *arnoldi) apply(dst, v []float64) float64 {
	var mean [1]float64
	from, to := dst, a.scratch
	copy(from, v)
	for k := range a.power {
		if a.shortfalls == nil {
			a.laplacian.Relax(to, from, from, matrix.Coefficients{Keep: 1, Step: 1})
		} else {
			a.laplacian.Relax(to, from, floats.MulTo(a.lost, a.shortfalls, from), matrix.Coefficients{Momentum: 1, Step: 1})
		}
		if from, to = to, from; (k+1)%a.centreEvery == 0 {
			matrix.Center(from, mean[:])
		}
	}
	copy(dst, from)
	return math.Sqrt(matrix.Center(dst, mean[:]))
}

// extend grows the basis and returns its size, which falls short if it becomes invariant.
func (a *arnoldi) extend(ctx context.Context, size, wanted int) int {
	for ; size < wanted && ctx.Err() == nil; size++ {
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
			a.invariant = true
			return size + 1
		}
		floats.Scale(1/norm, next)
	}
	return size
}

// restart shrinks the basis to the span of the leading Ritz vectors, and returns its size.
func (a *arnoldi) restart(r ritzPairs) int {
	span, kept := mat.NewDense(basisSize, keptVectors+1, nil), 0
	for _, k := range r.order {
		if kept >= keptVectors || imag(r.values[k]) < 0 {
			continue
		}
		for row := range basisSize {
			span.Set(row, kept, real(r.vectors.At(row, k)))
			span.Set(row, kept+1, imag(r.vectors.At(row, k)))
		}
		if kept++; imag(r.values[k]) > 0 {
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
