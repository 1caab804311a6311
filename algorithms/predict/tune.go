package predict

import (
	"context"
	"math"
)

// Grid returns centre·2^(k/perOctave) for k from lo to hi, in the order that
// suits Tune: the centre first, and then from the largest down.
func Grid(centre float64, lo, hi, perOctave int) []float64 {
	grid := []float64{centre}
	for k := hi; k >= lo; k-- {
		if k != 0 {
			grid = append(grid, centre*math.Exp2(float64(k)/float64(perOctave)))
		}
	}
	return grid
}

// Tune returns the candidate with the least count, and the earliest of equals.
// It tries them all, since the count jumps to infinity just past the best step.
// count is told the least so far, as a Limit. If it fails, Tune returns the
// best candidate up to then together with the error.
func Tune(ctx context.Context, candidates []float64, count func(ctx context.Context, candidate, limit float64) (float64, error)) (best, least float64, err error) {
	best, least = candidates[0], math.Inf(1)
	for _, candidate := range candidates {
		found, err := count(ctx, candidate, least)
		if err != nil {
			return best, least, err
		}
		if found < least {
			best, least = candidate, found
		}
	}
	return best, least, nil
}
