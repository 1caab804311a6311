//go:build amd64 && !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// HasAVX2 tells every package with assembly whether the processor can run it, which takes FMA too.
var HasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// Each function below does what the assembly can and tells how far it got.

func (m *Sliced) relaxFast(dst, x, prev []float64, lo, hi, width int, c Coefficients) (Sums, int) {
	if !HasAVX2 {
		return Sums{}, lo
	}
	var sums [3]float64
	coefficients := [3]float64{c.Keep, c.Momentum, c.Step}
	columns, weights := unsafe.SliceData(m.Columns), unsafe.SliceData(m.Weights)
	switch {
	case lo < m.hubs():
		relaxHubsAVX2(&dst[0], &x[0], &prev[0], &m.hubStarts[0], columns, weights, lo, hi, width, &coefficients, &sums)
	case width == 1:
		hi -= hi % Lanes
		relaxVectorAVX2(&dst[0], &x[0], &prev[0], &m.Starts[0], columns, weights, lo, hi, width, &coefficients, &sums)
	case width == Block:
		hi -= hi % Lanes
		relaxFourAVX2(&dst[0], &x[0], &prev[0], &m.Starts[0], columns, weights, lo, hi, width, &coefficients, &sums)
	default:
		relaxBlockAVX2(&dst[0], &x[0], &prev[0], &m.Starts[0], columns, weights, lo, hi, width, &coefficients, &sums)
	}
	return Sums{sums[0], sums[1], sums[2]}, hi
}

func addScaledFast(y, x []float64, scale, shift float64) (sums Sums, done int) {
	n := len(y) &^ 7
	if !HasAVX2 || n == 0 {
		return Sums{}, 0
	}
	sums.Squares, sums.Total = addScaledAVX2(&y[0], &x[0], n, scale, shift)
	return sums, n
}

func gramFast(out *Square, x, y []float64) (done int) {
	n := len(x) &^ (2*Block - 1)
	if !HasAVX2 || n == 0 {
		return 0
	}
	gramAVX2(out, &x[0], &y[0], n)
	return n
}

func combineFast(dst, base, x []float64, keep float64, c *Square) bool {
	if HasAVX2 && len(dst) >= Block {
		combineAVX2(&dst[0], &base[0], &x[0], len(dst)&^(Block-1), keep, c)
	}
	return HasAVX2
}

// Prefetch asks for the memory of a value that will be needed soon.
func Prefetch[T any](value *T) {
	prefetch(uintptr(unsafe.Pointer(value)), 0)
}

// PrefetchAll is Prefetch for a run of values. Of a long one it asks only for
// the start, since the processor follows on by itself.
func PrefetchAll[T any](values []T) {
	const most = 1 << 10
	if first := uintptr(unsafe.Pointer(unsafe.SliceData(values))); len(values) > 0 {
		prefetch(first, first+min(most, uintptr(len(values))*unsafe.Sizeof(values[0]))-1)
	}
}
