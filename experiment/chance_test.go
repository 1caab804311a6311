package experiment

import (
	"math"
	"slices"
	"testing"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/internal/random"
)

// Each distribution has a mean square of exactly 1: a bound that is attained.
func TestChanceIsNoViolation(t *testing.T) {
	source := random.New(1, "chance", 0)
	for name, draw := range map[string]func() float64{
		"normal":     func() float64 { return math.Abs(source.NormFloat64()) },
		"log-normal": func() float64 { return math.Exp(source.NormFloat64() - 1) },
		"rare":       func() float64 { return 10 * math.Floor(source.Float64()+0.01) },
	} {
		for k := range 20000 {
			errors := make([]float64, 1+k%25)
			for trial := range errors {
				errors[trial] = draw()
			}
			if beyondChance(errors, 1) {
				t.Fatalf("%s errors %v were taken for a violation", name, errors)
			}
		}
	}
}

func TestASlowRandomisedRunExceedsItsBound(t *testing.T) {
	const eps = 1e-6
	plan := Plan{Bound: Known(1000), Randomized: true, Envelope: func(t float64) float64 { return math.Pow(eps, t/1000) }}
	for _, tc := range []struct {
		trials, measured int
		want             bool
	}{{20, 1000, false}, {20, 1020, false}, {20, 1050, true}, {1000, 1010, true}, {1, 1500, false}, {1, 1800, true}} {
		result := algorithms.Result{Status: algorithms.Converged, Measured: tc.measured, Above: tc.measured - 1, Errors: slices.Repeat([]float64{eps}, tc.trials)}
		if got := exceedsBound(plan, result, eps); got != tc.want {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}
