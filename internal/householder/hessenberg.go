package householder

import (
	"context"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

// reduceToHessenberg clears a matrix below its first subdiagonal. Its order is a multiple of lanes.
//
// A reflection takes uzᵀ + yuᵀ from A, where y and z come from Au and Aᵀu in one pass.
// Those of a panel of columns are taken from the rest at once, as left·right.
func reduceToHessenberg(ctx context.Context, a dense.Matrix) {
	const panel = 2 * lanes
	n := a.Rows
	room, partial := dense.New(4, 2*panel*n), dense.New(parts(n), n)
	for first := 0; first < n && ctx.Err() == nil; first += panel {
		m, width := n-first, min(panel, n-first)
		rest := a.Block(first, n, first, n)
		// The rows of left are u₀, y₀, u₁, y₁, .., and those of right are z₀, u₀, z₁, u₁, ..
		left, right := dense.Of(2*width, m, room.Row(0)), dense.Of(2*width, m, room.Row(1))
		columns := dense.Of(width, m, room.Row(2))
		columns.SetTransposed(rest.Block(0, m, 0, width))
		var shares [2 * panel]float64
		// catchUp takes from x what the earlier reflections make of v.
		catchUp := func(x []float64, into, from dense.Matrix, v []float64, earlier int) {
			rows.Dots(shares[:earlier], from.Data, v)
			floats.Scale(-1, shares[:earlier])
			rows.Accumulate(x, into.Data, shares[:earlier])
		}
		for r := range width {
			column, u, y, z := columns.Row(r), left.Row(2*r), left.Row(2*r+1), right.Row(2*r)
			for q := range 2 * r {
				shares[q] = -right.Row(q)[r]
			}
			rows.Accumulate(column, left.Data, shares[:2*r])
			if clear(u); r+1 < m {
				copy(u[r+1:], column[r+1:])
				clear(column[r+1:])
				column[r+1] = reflector(u[r+1:])
			}
			copy(right.Row(2*r+1), u)
			bothProducts(y, z, rest, u, partial)
			catchUp(y, left, right, u, 2*r)
			catchUp(z, right, left, u, 2*r)
			floats.AddScaled(z, -floats.Dot(y, u), u)
		}
		if width < m {
			dense.AddTransposedProduct(rest.Block(0, m, width, m), -1, left, right.Block(0, right.Rows, width, m))
		}
		rest.Block(0, m, 0, width).SetTransposed(columns)
		if first > 0 {
			reflectRows(a.Block(0, first, first, n), everyOther(left, 0), room.Row(2), room.Row(3))
		}
	}
}

// bothProducts sets y to Au and z to Aᵀu.
func bothProducts(y, z []float64, a dense.Matrix, u []float64, partial dense.Matrix) {
	n, count := a.Rows, parts(a.Rows)
	if n < 160 {
		count = 1
	}
	parallel.For(count, func(part int) {
		top, bottom, sum := roundUp(part*n/count, lanes), roundUp((part+1)*n/count, lanes), partial.Row(part)[:n]
		clear(sum)
		multiplyBoth(y[top:bottom], sum, a.Data[top*a.Stride:], a.Stride, u, u[top:bottom])
	})
	copy(z, partial.Row(0))
	for part := 1; part < count; part++ {
		floats.Add(z, partial.Row(part)[:n])
	}
}

// reflectRows multiplies A from the right by the reflections in the rows of u.
func reflectRows(a, u dense.Matrix, room, more []float64) {
	columns, y := dense.Of(u.Cols, u.Rows, room), dense.Of(a.Rows, u.Rows, more)
	columns.SetTransposed(u)
	overlaps := dense.New(u.Rows, u.Rows)
	dense.AddGram(overlaps, 1, u)
	for r := range u.Rows {
		overlaps.Row(r)[r] = 1
	}
	clear(y.Data)
	dense.AddProduct(y, 1, a, columns)
	dense.SolveRows(y, overlaps)
	dense.AddProduct(a, -1, y, u)
}
