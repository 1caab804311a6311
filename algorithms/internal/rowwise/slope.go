package rowwise

import (
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/memory"
)

// Slope is loss.Slope, for a chain of steps in which each waits for the last.
func Slope(loss problem.Loss, label, margin float64) float64 {
	if loss == problem.Ridge {
		return margin - label
	}
	return -label / onePlusExp(label*margin)
}

// onePlusExp returns 1 + eˣ to within a few units of the last place. It sums
// its series as a tree, and so answers in less than half the time of math.Exp.
func onePlusExp(x float64) float64 {
	if !(math.Abs(x) < 700) {
		return 1 + math.Exp(x)
	}
	const (
		// Adding this rounds to an integer, and leaves that plus the exponent bias in the low bits.
		rounder = 0x1.8p52 + 1023
		ln2High = 0x1.62e42feep-1 // short enough for its multiples to be exact
	)
	rounded := x*math.Log2E + rounder
	whole, power := rounded-rounder, math.Float64frombits(math.Float64bits(rounded)<<52)
	r := x - whole*ln2High - whole*(math.Ln2-ln2High)
	r2 := r * r
	r4 := r2 * r2
	low := (1 + r) + r2*(1.0/2+r*(1.0/6))
	middle := (1.0/24 + r*(1.0/120)) + r2*(1.0/720+r*(1.0/5040))
	high := (1.0/40320 + r*(1.0/362880)) + r2*(1.0/3628800+r*(1.0/39916800)+r2*(1.0/479001600))
	return 1 + power*(low+r4*middle+r4*r4*high)
}

// OptimalSlopes returns each row's loss′ at the optimum.
func OptimalSlopes(p *problem.Problem) []float64 {
	margins, slopes := make([]float64, p.Rows()), make([]float64, p.Rows())
	p.Data.Dots(margins, 0, p.Optimum)
	p.Loss.Slopes(slopes, p.Data.Labels, margins)
	return slopes
}

// SlopesAtZero returns each row's loss′(0), which a table starts with.
func SlopesAtZero(p *problem.Problem) []float64 {
	table := memory.Make[float64](p.Rows())
	for j, label := range p.Data.Labels {
		table[j] = Slope(p.Loss, label, 0)
	}
	return table
}
