//go:build !amd64 || purego

package pairs

// Dots returns the products of the two vectors with a row.
func (v Vector) Dots(columns []int32, values []float64) Pair { return v.dotsGo(columns, values) }

// Add adds a multiple of a row to each vector.
func (v Vector) Add(columns []int32, values []float64, factors Pair) {
	v.addGo(columns, values, factors)
}

func (Vector) distanceFast(Pair, []float64) (float64, int) { return 0, 0 }

func exchangeFast(_, _ Vector, _, _ Pair) int { return 0 }
