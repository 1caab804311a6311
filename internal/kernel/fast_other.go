//go:build !amd64 || purego

package kernel

func (*Sliced) relaxFast(_, _, _ []float64, lo, _, _ int, _ Coefficients) (Sums, int) {
	return Sums{}, lo
}

func addScaledFast(_, _ []float64, _, _ float64) (Sums, int) { return Sums{}, 0 }

func gramFast(*Square, []float64, []float64) int { return 0 }

func combineFast(_, _, _ []float64, _ float64, _ *Square) bool { return false }

// Prefetch asks for the memory of a value that will be needed soon.
func Prefetch[T any](*T) {}

// PrefetchAll is Prefetch for a run of values.
func PrefetchAll[T any]([]T) {}
