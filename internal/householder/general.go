package householder

import (
	"context"
	"errors"
	"math"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// ComplexEigenvalues returns all eigenvalues of a square matrix with a norm of about 1, and spoils it.
//
// It is the QR algorithm with chains of small bulges and aggressive early deflation,
// of Braman, Byers and Mathias, SIAM Journal on Matrix Analysis and Applications 23, 2002.
func ComplexEigenvalues(ctx context.Context, a dense.Matrix) ([]complex128, error) {
	var routines gonum.Implementation
	n := a.Rows
	lo, hi := routines.Dgebal(lapack.PermuteScale, n, a.Data, a.Stride, make([]float64, n))
	values := make([]complex128, n)
	for k := range values {
		values[k] = complex(a.Row(k)[k], 0) // balancing has isolated those outside lo to hi
	}
	order := hi + 1 - lo
	h := padded(order)
	for i := range order {
		copy(h.Row(i), a.Row(lo + i)[lo:hi+1])
	}
	reduceToHessenberg(ctx, h)
	re, im := make([]float64, order), make([]float64, order)
	if err := iterateQR(ctx, h.Block(0, order, 0, order), re, im); err != nil {
		return nil, err
	}
	for k := range order {
		values[lo+k] = complex(re[k], im[k])
	}
	return values, nil
}

// iterateQR finds the eigenvalues of a Hessenberg matrix, from the last up.
func iterateQR(ctx context.Context, h dense.Matrix, re, im []float64) error {
	const smallOrder, mostWindow, patience = 40, 60, 60
	var routines gonum.Implementation
	room := dense.New(4, h.Rows*(3*mostWindow+12))
	for end, idle := h.Rows, 0; end > 0 && ctx.Err() == nil; {
		top := splitAbove(h, end)
		block, n := h.Block(top, end, top, end), end-top
		re, im := re[top:end], im[top:end]
		if n <= smallOrder || idle == patience {
			if routines.Dlahqr(false, false, n, 0, n-1, block.Data, block.Stride, re, im, 0, 0, nil, 1) > 0 {
				return errors.New("the QR algorithm stalled")
			}
			end, idle = top, 0
			continue
		}
		window := min(18+n/16, mostWindow)
		shifts, found := routines.Dlaqr23(false, false, n, 0, n-1, window, block.Data, block.Stride, 0, 0, nil, 1, re, im,
			room.Row(0), window, window, room.Row(1), window, n, room.Row(2), window, room.Row(3), room.Cols, 0)
		if end, n, idle = end-found, n-found, idle+1; found > 0 {
			idle = 0
		}
		if found > window/4 { // another window is cheaper than a sweep, and likely to do as well
			continue
		}
		pairs := pairUp(re[n-shifts:n], im[n-shifts:n])
		if idle%5 == 4 || len(pairs) == 0 {
			pairs = exceptionalShifts(block, n, window/3)
		}
		sweep(block.Block(0, n, 0, n), pairs, room)
	}
	return ctx.Err()
}

// splitAbove returns the first row of the block that ends at a row and has no negligible subdiagonal entry.
func splitAbove(h dense.Matrix, end int) (top int) {
	for top = end - 1; top > 0; top-- {
		if row := h.Row(top); math.Abs(row[top-1]) <= max(0x1p-52*(math.Abs(row[top])+math.Abs(h.Row(top - 1)[top-1])), 1e-50) {
			row[top-1] = 0
			break
		}
	}
	return top
}

// A shiftPair is two real shifts, or two conjugate ones first ± i·imaginary.
type shiftPair struct{ first, second, imaginary float64 }

func pairUp(re, im []float64) (pairs []shiftPair) {
	single := math.NaN()
	for k := len(re) - 1; k >= 0; k-- {
		switch {
		case im[k] > 0:
			pairs = append(pairs, shiftPair{re[k], re[k], im[k]})
		case im[k] < 0:
		case math.IsNaN(single):
			single = re[k]
		default:
			pairs, single = append(pairs, shiftPair{single, re[k], 0}), math.NaN()
		}
	}
	return pairs
}

// exceptionalShifts break the symmetry that stalls the algorithm on a matrix such as a cycle's.
func exceptionalShifts(h dense.Matrix, n, count int) (pairs []shiftPair) {
	for i := n - 1; len(pairs) < count; i -= 2 {
		size, angle := math.Abs(h.Row(i)[i-1]), float64(i)
		centre := h.Row(i)[i] + size*math.Cos(angle)
		pairs = append(pairs, shiftPair{centre, centre, size * math.Sin(angle)})
	}
	return pairs
}
