package study

import (
	"math"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// IllConditioned returns rows on which ridge regression is as hard as its
// condition number says. They have norm 1, and each feature has a third of the
// variance of the one before, so that whatever λ is, some curvatures lie near
// it. The labels are noise, which puts most of the solution in those directions.
func IllConditioned(rows int) *problem.Data {
	const features = 16
	random := rand.New(rand.NewPCG(1, 1))
	x, labels := mat.NewDense(rows, features, nil), make([]float64, rows)
	for j := range rows {
		row := x.RawRowView(j)
		for f := range row {
			row[f] = random.NormFloat64() * math.Pow(3, -float64(f)/2)
		}
		floats.Scale(1/floats.Norm(row, 2), row)
		labels[j] = random.NormFloat64()
	}
	return Must(problem.FromMatrix(x, labels))
}
