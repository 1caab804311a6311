package problem

import (
	"math"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

// A route is a way to solve with the Hessian of some rows.
type route int

const (
	amongFeatures route = iota // factor the features × features matrix
	amongRows                  // factor a rows × rows matrix, by Woodbury's identity
	byProducts                 // conjugate gradients, scaled by the diagonal
)

// route forms a matrix only if that is small, or not much larger than the rows themselves.
func (f *empirical) route() route {
	const small, largest = 128, 1500
	switch side := min(f.data.Rows(), f.data.Features); {
	case side > largest || side > small && side*side > 8*f.data.entries():
		return byProducts
	case side < f.data.Features:
		return amongRows
	}
	return amongFeatures
}

// SolveBytes returns about how much memory the local solves of all nodes take, beyond a few vectors each.
func (p *Problem) SolveBytes() float64 {
	f, ok := p.local(0).(*empirical)
	if !ok || f.route() == byProducts {
		return 0
	}
	const matrices = 3 // the factor, the matrix it comes from, and a tile of rows
	side := float64(min(f.data.Rows(), f.data.Features))
	return 8 * matrices * side * side * float64(p.nodes)
}

// factors hold what solves with a shifted Hessian.
type factors struct {
	cholesky dense.Matrix
	kernel   dense.Matrix // XXᵀ
	roots    []float64    // of weight·curvature, for each row
	inner    []float64    // scratch, one number a row
	shifted  float64      // λ plus the shift
	diagonal []float64    // set only if there is no factor

	parts    []gramPart
	partBody func(part int)
}

// A gramPart is one thread's share of XᵀDX.
type gramPart struct{ sum, transposed dense.Matrix }

func (f *empirical) factor(shift float64) (exact bool) {
	f.shifted = f.lambda + shift
	if route := f.route(); route != byProducts {
		if f.cholesky.Data == nil {
			side := min(f.data.Rows(), f.data.Features)
			f.cholesky = dense.New(side, side)
		}
		if route == amongFeatures {
			f.fillHessian(f.cholesky, shift)
		} else {
			f.fillCapacitance()
		}
		if f.diagonal = nil; dense.Cholesky(f.cholesky) {
			return true
		}
	}
	f.fillDiagonal()
	return false
}

func (f *empirical) precondition(x []float64) {
	switch {
	case f.diagonal != nil:
		floats.Div(x, f.diagonal)
	case f.roots == nil:
		dense.Solve(f.cholesky, x)
	default:
		f.data.Dots(f.inner, 0, x)
		floats.Mul(f.inner, f.roots)
		dense.Solve(f.cholesky, f.inner)
		for j, root := range f.roots {
			f.inner[j] *= -root
		}
		f.data.Accumulate(x, 0, f.inner)
		floats.Scale(1/f.shifted, x)
	}
}

func (f *empirical) fillDiagonal() {
	if f.diagonal == nil {
		f.diagonal = make([]float64, f.data.Features)
	}
	for k := range f.diagonal {
		f.diagonal[k] = f.shifted
	}
	for j, curvature := range f.curvatures {
		columns, values := f.data.Row(j)
		for k, value := range values {
			if columns != nil {
				k = int(columns[k])
			}
			f.diagonal[k] += f.weight * curvature * value * value
		}
	}
}

// fillCapacitance sets the lower triangle of the factor to (λ + shift)I + R XXᵀ R, where R holds the roots.
func (f *empirical) fillCapacitance() {
	if f.roots == nil {
		f.kernel, f.roots, f.inner = f.data.kernel(), make([]float64, f.data.Rows()), make([]float64, f.data.Rows())
	}
	for j, curvature := range f.curvatures {
		f.roots[j] = math.Sqrt(f.weight * curvature)
		row := f.cholesky.Row(j)[:j+1]
		floats.Scale(f.roots[j], floats.MulTo(row, f.kernel.Row(j)[:j+1], f.roots[:j+1]))
		row[j] += f.shifted
	}
}

// kernel returns the lower triangle of XXᵀ.
func (d *Data) kernel() dense.Matrix {
	k := dense.New(d.Rows(), d.Rows())
	if !d.Sparse() {
		dense.AddGram(k, 1, dense.Of(d.Rows(), d.Features, d.Values))
		return k
	}
	parallel.Ranges(d.Rows(), 128, func(lo, hi int) {
		spread := make([]float64, d.Features)
		for j := lo; j < hi; j++ {
			columns, values := d.Row(j)
			rows.SparseAdd(spread, 1, columns, values)
			d.Dots(k.Row(j)[:j+1], 0, spread)
			rows.SparseAdd(spread, -1, columns, values)
		}
	})
	return k
}

// fillHessian sets the lower triangle of h to the Hessian plus shift·I.
func (f *empirical) fillHessian(h dense.Matrix, shift float64) {
	if f.hessian.Data != nil {
		copy(h.Data, f.hessian.Data)
	} else {
		f.sumGram(h)
		shift += f.lambda
	}
	for k := range h.Rows {
		h.Row(k)[k] += shift
	}
}

func (f *empirical) sumGram(h dense.Matrix) {
	const tileRows, maxParts = 128, 16
	d := f.data.Features
	if f.parts == nil {
		// The parts' sums together stay well below the size of the rows.
		f.parts, f.partBody = make([]gramPart, max(1, min(len(f.pieces), maxParts, f.data.entries()/(16*d*d)))), f.sumGramPart
		for k := range f.parts {
			if k > 0 {
				f.parts[k].sum = dense.New(d, d)
			}
			if !f.data.Sparse() {
				f.parts[k].transposed = dense.New(d, min(tileRows, f.data.Rows())|1) // an odd stride spreads over the cache
			}
		}
	}
	f.parts[0].sum = h
	parallel.For(len(f.parts), f.partBody)
	for _, part := range f.parts[1:] {
		floats.Add(h.Data, part.sum.Data)
	}
}

func (f *empirical) sumGramPart(index int) {
	sum, tile := f.parts[index].sum, f.parts[index].transposed
	lo, hi := index*f.data.Rows()/len(f.parts), (index+1)*f.data.Rows()/len(f.parts)
	clear(sum.Data)
	if f.data.Sparse() {
		for j := lo; j < hi; j++ {
			columns, values := f.data.Row(j)
			for k, column := range columns {
				rows.SparseAdd(sum.Row(int(column)), f.weight*f.curvatures[j]*values[k], columns[:k+1], values)
			}
		}
		return
	}
	for ; lo < hi; lo += tile.Cols {
		tile.Cols = min(tile.Cols, hi-lo)
		for j := range tile.Cols {
			_, values := f.data.Row(lo + j)
			root := math.Sqrt(f.curvatures[lo+j])
			for k, value := range values {
				tile.Data[k*tile.Stride+j] = root * value
			}
		}
		dense.AddGram(sum, f.weight, tile)
	}
}

func mirrorLower(m dense.Matrix) {
	for i := range m.Rows {
		for j, value := range m.Row(i)[:i] {
			m.Row(j)[i] = value
		}
	}
}
