// Package conjugate solves positive definite systems by conjugate gradients.
package conjugate

import (
	"context"

	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

// Gradients is the workspace for systems of one size.
type Gradients struct{ residual, direction, product []float64 }

// New returns a workspace for so many unknowns.
func New(unknowns int) *Gradients {
	return &Gradients{make([]float64, unknowns), make([]float64, unknowns), make([]float64, unknowns)}
}

// Solve replaces x by A⁻¹x, and reports whether the residual fell by the factor
// accuracy within so many products. precondition, which may be nil, replaces a
// vector by a rough solution. A may be singular if x lies in its range.
func (g *Gradients) Solve(ctx context.Context, x []float64, multiply func(dst, v []float64), precondition func([]float64), accuracy float64, products int) bool {
	copy(g.residual, x)
	clear(x)
	clear(g.direction)
	squares, before := floats.Dot(g.residual, g.residual), 1.0
	goal := accuracy * accuracy * squares
	for ; squares > goal && products > 0 && ctx.Err() == nil; products-- {
		scaled, alignment := g.residual, squares
		if precondition != nil {
			scaled = append(g.product[:0], g.residual...)
			precondition(scaled)
			alignment = floats.Dot(scaled, g.residual)
		}
		rows.Combine(g.direction, alignment/before, g.direction, 1, scaled)
		multiply(g.product, g.direction)
		step := alignment / floats.Dot(g.direction, g.product)
		if !(step > 0) {
			return false
		}
		rows.Combine(x, 1, x, step, g.direction)
		squares, before = rows.Combine(g.residual, 1, g.residual, -step, g.product), alignment
	}
	return squares <= goal
}
