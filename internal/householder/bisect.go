package householder

import (
	"context"
	"math"

	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// A tridiagonalRow holds an entry of the diagonal, and the square of the one to its left.
type tridiagonalRow struct{ diagonal, squared float64 }

// An interval starts at lo, and holds the eigenvalues numbered first to end − 1.
type interval struct {
	lo         float64
	first, end int
}

// bisect returns the eigenvalues of t in increasing order, to half a unit in the last place of its norm. It spoils t.
func bisect(ctx context.Context, t []tridiagonalRow) []float64 {
	values, scale := make([]float64, len(t)), normalize(t)
	// Rows whose eigenvalues lie above all others fill the last group.
	for len(t)%rescaleEvery != 0 {
		t = append(t, tridiagonalRow{diagonal: 2})
	}
	intervals, halves, width := []interval{{-1, 0, len(values)}}, []interval(nil), 2.0
	below := make([]int64, roundUp(len(values), shifts))
	for ; width > 0x1p-55 && ctx.Err() == nil; intervals, halves = halves, intervals[:0] {
		width /= 2
		parallel.Ranges(len(intervals), shifts, func(lo, hi int) {
			var middles [shifts]float64
			for k, in := range intervals[lo:hi] {
				middles[k] = in.lo + width
			}
			countBelow((*[shifts]int64)(below[lo:]), t, &middles)
		})
		for k, in := range intervals {
			split := min(max(int(below[k]), in.first), in.end) // rounding can make the counts fall
			if split > in.first {
				halves = append(halves, interval{in.lo, in.first, split})
			}
			if split < in.end {
				halves = append(halves, interval{in.lo + width, split, in.end})
			}
		}
	}
	for _, in := range intervals {
		for k := in.first; k < in.end; k++ {
			values[k] = in.lo * scale
		}
	}
	return values
}

// normalize divides t by a power of two that puts its eigenvalues inside (−1, 1).
// It raises couplings that are below rounding, so that rescaleEvery steps of countBelow cannot underflow.
func normalize(t []tridiagonalRow) (scale float64) {
	var diagonal, squared float64
	for _, row := range t {
		diagonal, squared = max(diagonal, math.Abs(row.diagonal)), max(squared, row.squared)
	}
	_, exponent := math.Frexp(1.01 * (diagonal + 2*math.Sqrt(squared)))
	scale = math.Ldexp(1, exponent)
	for k, row := range t {
		t[k] = tridiagonalRow{row.diagonal / scale, max(row.squared/scale/scale, 0x1p-114)}
	}
	return scale
}
