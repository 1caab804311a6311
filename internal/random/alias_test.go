package random

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Evenly spaced bits stand for all of them, so the shares are exact but for the spacing.
func TestAliasHasTheOdds(t *testing.T) {
	for _, odds := range [][]float64{{3}, {1, 1, 1}, {0, 5, 0, 1}, {1e-3, 1, 40, 2, 2, 0.5, 7}} {
		const draws = 1 << 18
		table, shares := NewAlias(odds), make([]float64, len(odds))
		for k := range uint64(draws) {
			shares[table.Pick(k<<46)] += 1.0 / draws
		}
		for k, share := range shares {
			if want := odds[k] / floats.Sum(odds); math.Abs(share-want) > 8.0/draws || want == 0 && share > 0 {
				t.Errorf("odds %v: index %d has the share %g, want %g", odds, k, share, want)
			}
		}
	}
}
