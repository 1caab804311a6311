package lanczos

import "github.com/gossipcalc/gossipcalc/internal/kernel"

// A Tridiagonal matrix has the diagonal Alpha. Beta[j] couples row j to the
// next, so the last one is the norm of the process's remainder.
type Tridiagonal struct{ Alpha, Beta []float64 }

// Order returns the number of rows.
func (t Tridiagonal) Order() int { return len(t.Alpha) }

// Reaches reports whether an eigenvalue lies at z or beyond it: below for side −1, above for side 1.
func (t Tridiagonal) Reaches(side, z float64) bool {
	end := End{sign: -side}
	return end.locate(t, -side*z) == amongRitz
}

// Relax is matrix.Operator's Relax with t for A. Of the sums it takes only Squares.
func (t Tridiagonal) Relax(dst, x, prev []float64, c kernel.Coefficients) (sums kernel.Sums) {
	fromAbove := 0.0
	for j, value := range x {
		product := fromAbove + t.Alpha[j]*value
		if j+1 < len(x) {
			product += t.Beta[j] * x[j+1]
		}
		fromAbove = t.Beta[j] * value
		dst[j] = c.Keep*value + (c.Momentum*(value-prev[j]) - c.Step*product)
		sums.Squares += dst[j] * dst[j]
	}
	return sums
}
