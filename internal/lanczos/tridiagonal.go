package lanczos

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
