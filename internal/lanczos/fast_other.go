//go:build !amd64 || purego

package lanczos

import "github.com/gossipcalc/gossipcalc/internal/kernel"

func (Tridiagonal) stepFast(_, _ []float64, _ kernel.Coefficients) (squares float64, done int) {
	return 0, 0
}
