package spectral

import (
	"context"
	"math"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/matrix"
)

// Distances returns a chain's total-variation distance to pi from its worst start,
// after 1, 2, 3, 4, 6, 8, 12, .. steps, until it is at most eps or the steps reach
// the limit. The chain is taken as MixingTime takes it, and each value takes O(n³) time.
func Distances(ctx context.Context, p *matrix.General, pi []float64, eps, limit float64) (steps, distances []float64, err error) {
	if !p.RowStochastic() {
		p = p.T()
	}
	m := newMixer(p, pi, eps)
	done := func(t float64, deviation dense.Matrix) bool {
		worst := 0.0
		for start := range deviation.Rows {
			sum := 0.0
			for k, value := range deviation.Row(start) {
				sum += math.Abs(value) * m.scale[k]
			}
			worst = max(worst, sum/2/m.scale[start])
		}
		steps, distances = append(steps, t), append(distances, worst)
		return worst <= eps || t >= limit || ctx.Err() != nil
	}
	half := m.first
	for t, finished := 2.0, done(1, half); !finished; t *= 2 {
		whole := m.square(half)
		if finished = done(t, whole); !finished {
			starts := whole.Rows
			if m.circulant {
				starts = 1
			}
			between := dense.New(starts, whole.Cols)
			dense.AddProduct(between, 1, dense.Of(starts, whole.Cols, whole.Data), half)
			finished = done(1.5*t, between)
		}
		half = whole
	}
	return steps, distances, ctx.Err()
}
