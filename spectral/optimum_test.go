package spectral_test

import (
	"math"
	"testing"

	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
)

func TestCountOnOneSlowModeHasAClosedForm(t *testing.T) {
	modes := spectral.Measure{{Z: 0.01, Weight: 0.25}, {Z: 1, Weight: 0.75}}
	plain := func(int) matrix.Coefficients { return matrix.Coefficients{Keep: 1, Step: 1} }
	want := math.Ceil(math.Log(1e-6/0.5) / math.Log(0.99))
	if got, err := modes.Count(t.Context(), plain, 1e-6, 10_000); err != nil || got != want {
		t.Errorf("counted %g rounds (%v), want %g", got, err, want)
	}
}
