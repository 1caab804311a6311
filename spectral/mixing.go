package spectral

import (
	"context"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
)

// MixingTime returns the first t at which a Markov chain is within the total-variation
// distance eps of its stationary distribution pi from every start, or +Inf if
// none up to 2⁶² is. If only the columns of p sum to 1, the chain is its transpose.
//
// It squares the matrix until it has mixed and then bisects, which takes O(n³ log t)
// time and MixingTimeMatrices of memory. Rounding moves the result by about t²·1e-16.
func MixingTime(ctx context.Context, p *matrix.General, pi []float64, eps float64) (float64, error) {
	if 1-slices.Min(pi) <= eps {
		return 0, nil
	}
	if !p.RowStochastic() {
		p = p.T()
	}
	m := newMixer(p, pi, eps)
	// powers[k] is the deviation after 2^k steps. Only the last has mixed.
	powers := []dense.Matrix{m.first}
	all := make([]int, p.Nodes())
	for node := range all {
		all[node] = node
	}
	for slices.ContainsFunc(all, func(node int) bool { return m.far(node, powers[len(powers)-1].Row(node)) }) {
		if len(powers) > 62 || ctx.Err() != nil {
			return math.Inf(1), ctx.Err()
		}
		powers = append(powers, m.square(powers[len(powers)-1]))
	}
	if len(powers) == 1 {
		return 1, nil
	}
	// The distance from a start never grows, so a start that has mixed is dropped.
	level := len(powers) - 2
	unmixed, spare := math.Ldexp(1, level), powers[level+1].Data
	current, starts := m.keepFar(powers[level], all)
	for level--; level >= 0; level-- {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		next := dense.Of(current.Rows, current.Cols, spare)
		clear(spare[:next.Rows*next.Cols])
		dense.AddProduct(next, 1, current, powers[level])
		if far, from := m.keepFar(next, starts); len(from) > 0 {
			spare, current, starts, unmixed = current.Data[:cap(current.Data)], far, from, unmixed+math.Ldexp(1, level)
		}
	}
	return unmixed + 1, nil
}

// MixingTimeMatrices returns how many dense matrices MixingTime holds, given a bound on its result.
func MixingTimeMatrices(upper float64) float64 { return min(62, math.Log2(upper+1)) + 3 }

// A mixer holds Pᵗ − 1πᵀ, whose small entries keep their digits. A reversible
// chain is held in its symmetric form, which halves the cost of a square.
type mixer struct {
	first     dense.Matrix
	scale     []float64 // entry (i, j) of the deviation is the one held, times scale[j]/scale[i]
	symmetric bool
	circulant bool // all starts are alike
	eps       float64
}

func newMixer(p *matrix.General, pi []float64, eps float64) *mixer {
	m := &mixer{symmetric: p.Balance() != nil, circulant: isCirculant(p), eps: eps}
	if m.symmetric {
		m.first, m.scale = symmetrized(p), roots(pi)
		pi = m.scale
	} else {
		m.first, m.scale = denseOf(p), slices.Repeat([]float64{1}, len(pi))
	}
	for row, scale := range m.scale {
		floats.AddScaled(m.first.Row(row), -scale, pi)
	}
	return m
}

// far reports whether a start has yet to mix. A distance that is eps but for rounding has.
func (m *mixer) far(start int, deviation []float64) bool {
	sum := 0.0
	for k, value := range deviation {
		sum += math.Abs(value) * m.scale[k]
	}
	return !(sum/2 <= m.eps*m.scale[start]*(1+1e-13))
}

func (m *mixer) square(power dense.Matrix) dense.Matrix {
	n := power.Rows
	squared := dense.New(n, n)
	switch {
	case m.circulant:
		first := squared.Row(0)
		dense.AddProduct(dense.Of(1, n, first), 1, dense.Of(1, n, power.Data), power)
		for row := 1; row < n; row++ {
			copy(squared.Row(row)[copy(squared.Row(row), first[n-row:]):], first)
		}
	case m.symmetric:
		dense.AddGram(squared, 2, power)
		squared.Symmetrize()
		for k := range n {
			squared.Row(k)[k] /= 2
		}
	default:
		dense.AddProduct(squared, 1, power, power)
	}
	return squared
}

// keepFar moves the rows that have yet to mix to the top, and returns them with their starts.
func (m *mixer) keepFar(rows dense.Matrix, starts []int) (far dense.Matrix, from []int) {
	if m.circulant {
		starts = starts[:1]
	}
	for row, start := range starts {
		if m.far(start, rows.Row(row)) {
			copy(rows.Row(len(from)), rows.Row(row))
			from = append(from, start)
		}
	}
	return dense.Of(len(from), rows.Cols, rows.Data), from
}
