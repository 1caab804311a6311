package lanczos

import (
	"math"
	"testing"

	"github.com/gossipcalc/gossipcalc/internal/kernel"
	"gonum.org/v1/gonum/floats"
)

// Sines are the eigenvectors of a tridiagonal matrix with constant diagonals.
func TestStepScalesAnEigenvector(t *testing.T) {
	for n := 1; n <= 40; n++ {
		angle, c := math.Pi/float64(n+1), kernel.Coefficients{Keep: 0.9, Momentum: 0.4, Step: 0.7}
		factor := c.Keep + c.Momentum/2 - c.Step*(1+0.6*math.Cos(angle))
		var matrix Tridiagonal
		var x, prev, want []float64
		for j := range n {
			entry := math.Sin(float64(j+1) * angle)
			matrix.Alpha, matrix.Beta = append(matrix.Alpha, 1), append(matrix.Beta, 0.3)
			x, prev, want = append(x, entry), append(prev, entry/2), append(want, factor*entry)
		}
		if squares := matrix.Step(prev, x, c); !floats.EqualApprox(prev, want, 1e-14) || math.Abs(squares-floats.Dot(want, want)) > 1e-13 {
			t.Errorf("order %d: got %v with the squared norm %g, want %v", n, prev, squares, want)
		}
	}
}
