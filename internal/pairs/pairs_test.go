package pairs

import (
	"math"
	"slices"
	"testing"

	"github.com/gossipcalc/gossipcalc/internal/random"
	"gonum.org/v1/gonum/floats"
)

func TestKernelsMatchTheirTwins(t *testing.T) {
	source := random.New(1, "pairs", 0)
	// Reading past either end gives NaN, and writing there is seen.
	fenced := func(n int) (all, inner []float64) {
		all = slices.Repeat([]float64{math.NaN()}, n+16)
		for k := range n {
			all[8+k] = source.NormFloat64()
		}
		return all, all[8 : 8+n : 8+n]
	}
	for n := range 40 {
		check := func(what string, got, want []float64) {
			near := func(a, b float64) bool { return math.Abs(a-b) < 1e-12 || math.IsNaN(a) && math.IsNaN(b) }
			if !floats.EqualFunc(got, want, near) {
				t.Errorf("%s of %d pairs: got %v, want %v", what, n, got, want)
			}
		}
		twin := func(all []float64) ([]float64, Vector) {
			clone := slices.Clone(all)
			return clone, clone[8 : len(clone)-8]
		}
		allU, u := fenced(2 * n)
		allV, v := fenced(2 * n)
		_, x := fenced(n)
		weights, factors := Pair{0.7, -1.3}, Pair{-0.4, 2.1}
		some := []int32{}
		for _, column := range source.Perm(n)[:2*n/3] {
			some = append(some, int32(column))
		}
		for _, columns := range [][]int32{nil, some} {
			values := x
			if columns != nil {
				values = x[n-len(columns):]
			}
			got, want := Vector(v).Dots(columns, values), Vector(v).dotsGo(columns, values)
			check("Dots", []float64{got.First, got.Second}, []float64{want.First, want.Second})
			allPlain, plain := twin(allV)
			Vector(v).Add(columns, values, factors)
			plain.addGo(columns, values, factors)
			check("Add", allV, allPlain)
		}
		blend := make([]float64, n)
		Vector(v).Blend(blend, weights)
		check("SquaredDistance", []float64{math.Sqrt(Vector(v).SquaredDistance(weights, x))}, []float64{floats.Distance(blend, x, 2)})

		allPlainU, plainU := twin(allU)
		allPlainV, plainV := twin(allV)
		Exchange(u, v, weights, factors)
		exchangeGo(plainU, plainV, weights, factors)
		check("Exchange", slices.Concat(allU, allV), slices.Concat(allPlainU, allPlainV))
	}
}
