package averaging_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gossipcalc/gossipcalc/algorithms/averaging"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/topologies"
	"gonum.org/v1/gonum/mat"
)

type countedOperator struct {
	matrix.Operator
	products int
}

func (a *countedOperator) Relax(dst, x, prev []float64, c matrix.Coefficients) matrix.Sums {
	a.products++
	return a.Operator.Relax(dst, x, prev, c)
}

// A run of far more rounds than nodes is predicted to the round from about as many products as nodes.
func TestQuadratureStopsOnceItHasEveryMode(t *testing.T) {
	const n, eps = 60, 1e-4
	g, _ := topologies.Generate("path:60", 1)
	w, _ := matrix.New(g, matrix.Metropolis)
	rng, x := rand.New(rand.NewPCG(1, 1)), mat.NewDense(n, 1, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	start, _ := averaging.NewStart(w.Laplacian(), x)
	run, rounds := averaging.NewGossip(matrix.Static{Operator: w.Laplacian()}, averaging.Jacobi(1), start), 0.0
	for ; run.Error() > eps; rounds++ {
		run.Advance(1)
	}
	a := &countedOperator{Operator: w.Laplacian()}
	got, err := spectral.NewQuadrature(a, start.Deviation()).Count(t.Context(), averaging.Jacobi(1), eps, 1e6)
	if err != nil || got != rounds || a.products > 4*n || rounds < 20*n {
		t.Errorf("predicted %g rounds from %d products (%v), and the run took %g", got, a.products, err, rounds)
	}
}
