package problem_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"gonum.org/v1/gonum/mat"
)

func ExampleNew() {
	data, err := problem.FromMatrix(mat.NewDense(4, 2, []float64{1, 0, 0, 2, 1, 1, 2, 0}), []float64{1, 2, 2, 2})
	if err != nil {
		log.Fatal(err)
	}
	p, err := problem.New(context.Background(), data, problem.Options{Nodes: 2, Loss: problem.Ridge, Split: problem.Ordered})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("optimum %.3f, local condition number %.2f\n", p.Optimum, p.Local.Kappa())
	// Output: optimum [1.000 1.000], local condition number 6.85
}

// A robust is a smoothed distance from a measurement, plus a small regulariser.
type robust float64

func (r robust) Value(theta []float64) float64 {
	return math.Hypot(1, theta[0]-float64(r)) + 0.005*theta[0]*theta[0]
}

func (r robust) Gradient(dst, theta []float64) {
	dst[0] = (theta[0]-float64(r))/math.Hypot(1, theta[0]-float64(r)) + 0.01*theta[0]
}

func ExampleFromFunctions() {
	measurements := []problem.Function{robust(1), robust(2), robust(3), robust(50)}
	p, err := problem.FromFunctions(context.Background(), measurements, 1, problem.Curvature{Mu: 0.01, L: 1.01})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", p.Optimum)
	// Output: [2.5414]
}
