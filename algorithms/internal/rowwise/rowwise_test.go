package rowwise

import (
	"math"
	"testing"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/random"
	"github.com/gossipcalc/gossipcalc/internal/reference"
)

// solveBothWays solves an equation alone, and in a batch between others that take fewer and more steps.
func solveBothWays(e Prox, guess float64) [2]float64 {
	var batch Batch
	batch.Add(Prox{1, 1, 0, 1}, 1)
	batch.Add(e, guess)
	batch.Add(Prox{-1, 1, 1e6, 3}, -50)
	return [2]float64{e.Solve(problem.Logistic, guess), batch.Solve(problem.Logistic)[1]}
}

func within(got [2]float64, want, tolerance float64) bool {
	return math.Abs(got[0]-want) <= tolerance && math.Abs(got[1]-want) <= tolerance
}

func TestProxMatchesTheReference(t *testing.T) {
	for _, c := range reference.Load[struct{ Prox [][4]float64 }](t, "adfs.json").Prox {
		z, h, label, want := c[0], c[1], c[2], c[3]
		for _, guess := range []float64{0, -40, 3, 800} {
			if got := solveBothWays(Prox{label, h / 4, 1 - h, z}, guess); !within(got, want, 1e-11) {
				t.Errorf("%v from %g: got %.15g", c, guess, got)
			}
		}
	}
}

func TestProxMatchesBisection(t *testing.T) {
	source := random.New(1, "prox", 0)
	for k := range 20000 {
		h := math.Sqrt2 * math.Pow(10, -7*math.Pow(source.Float64(), 3))
		alpha, beta, z := h/4, 1-h, source.NormFloat64()
		if k%2 == 0 {
			alpha, beta = 1, math.Pow(10, 9*source.Float64()-3)
			z = 5*source.NormFloat64() + beta*source.NormFloat64()
		}
		label, lo, hi := float64(2*source.IntN(2)-1), -1e9, 1e9
		for range 90 {
			if u := (lo + hi) / 2; alpha*u+beta*problem.Logistic.Slope(label, u) < z {
				lo = u
			} else {
				hi = u
			}
		}
		guess := lo + source.NormFloat64()*math.Pow(10, 2-8*source.Float64())
		if got, want := solveBothWays(Prox{label, alpha, beta, z}, guess), problem.Logistic.Slope(label, lo); !within(got, want, 1e-14) {
			t.Fatalf("alpha %g, beta %g, z %g, label %g, guess %g: got %.17g, want %.17g", alpha, beta, z, label, guess, got, want)
		}
	}
}

func TestWaitIsGeometric(t *testing.T) {
	const draws = 100_000
	source := random.New(1, "wait", 0)
	for _, probability := range []float64{1, 0.6, 1e-4} {
		mean := 0.0
		for range draws {
			mean += float64(Wait(probability, source)) / draws
		}
		if want := (1 - probability) / probability; math.Abs(mean-want) > 0.02*want {
			t.Errorf("probability %g: the mean wait is %g, want %g", probability, mean, want)
		}
	}
}

func TestSlopeMatchesTheLoss(t *testing.T) {
	margins := []float64{0, 1e-300, 699.9, 700, 710, math.Inf(1)}
	for u := 1e-3; u < 800; u *= 1.001 {
		margins = append(margins, u)
	}
	for _, u := range margins {
		for _, label := range []float64{-1, 1} {
			if got, want := Slope(problem.Logistic, label, u), problem.Logistic.Slope(label, u); !(math.Abs(got-want) <= 1e-15*math.Abs(want)) {
				t.Fatalf("label %g, margin %g: got %.17g, want %.17g", label, u, got, want)
			}
		}
	}
}
