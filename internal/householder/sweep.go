package householder

import (
	"math"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// sweep takes one QR step for each pair of shifts. Each raises a bulge at the top of H, and all are chased down three rows apart.
// They advance within a window on the diagonal, and the rest of H catches up by two products.
// Each of three rows of room holds as many rows of H as the window has: at most 6 for each pair, and 12 more.
func sweep(h dense.Matrix, pairs []shiftPair, room dense.Matrix) {
	n, chain := h.Rows, 3*(len(pairs)-1)
	advance := max(chain, 12)
	// At a step, bulge b is reflected out of the column before the row step − 3b.
	for step := 0; step-chain < n-1; step += advance {
		top, bottom := max(0, step-chain), min(n, step+advance+2)
		m := bottom - top
		q := dense.Of(m, m, room.Row(2)) // the product of the reflections, which multiplies from the left
		clear(q.Data)
		for i := range m {
			q.Row(i)[i] = 1
		}
		for b, pair := range pairs {
			for row := max(0, step-3*b); row < min(n-1, step+advance-3*b); row++ {
				u, size := nextReflector(h, row, pair)
				reflectThreeRows(h.Block(row, row+size, row, bottom), u)
				reflectThreeColumns(h.Block(top, min(n, row+4), row, row+size), u)
				reflectThreeRows(q.Block(row-top, row-top+size, max(0, step-3*b-top), min(m, row+2*b+3-top)), u)
			}
		}
		const piece = 96
		toRight := parallel.Chunks(n-bottom, piece)
		parallel.For(toRight+parallel.Chunks(top, piece), func(k int) {
			if k < toRight {
				right := h.Block(top, bottom, bottom+k*piece, min(n, bottom+(k+1)*piece))
				dense.AddProduct(right, 1, q, moved(right, room.Row(0)[k*piece*m:]))
			} else {
				k -= toRight
				above := h.Block(k*piece, min(top, (k+1)*piece), top, bottom)
				dense.AddProductTransposed(above, 1, moved(above, room.Row(1)[k*piece*m:]), q)
			}
		})
	}
}

// moved returns a copy of m in the room, and clears m.
func moved(m dense.Matrix, room []float64) dense.Matrix {
	to := dense.Of(m.Rows, m.Cols, room)
	for i := range m.Rows {
		copy(to.Row(i), m.Row(i))
		clear(m.Row(i))
	}
	return to
}

// nextReflector returns the one of so many rows from the given one on that moves a bulge down, or raises it at the top.
func nextReflector(h dense.Matrix, row int, s shiftPair) (u [3]float64, size int) {
	size = min(3, h.Rows-row)
	if row == 0 { // the first column of (H − s₁I)(H − s₂I)
		r0, r1, r2 := h.Row(0), h.Row(1), h.Row(2)
		u[0] = (r0[0]-s.first)*(r0[0]-s.second) + s.imaginary*s.imaginary + r0[1]*r1[0]
		u[1], u[2] = r1[0]*((r0[0]-s.first)+(r1[1]-s.second)), r1[0]*r2[1]
	} else {
		for k := range size {
			u[k], h.Row(row + k)[row-1] = h.Row(row + k)[row-1], 0
		}
	}
	// This is reflector, whose calls would cost more than the work.
	norm := math.Sqrt(u[0]*u[0] + u[1]*u[1] + u[2]*u[2])
	if norm < negligible {
		return [3]float64{}, size
	}
	image := -math.Copysign(norm, u[0])
	if u[0] -= image; row > 0 {
		h.Row(row)[row-1] = image
	}
	scale := 1 / math.Sqrt(norm*math.Abs(u[0]))
	return [3]float64{scale * u[0], scale * u[1], scale * u[2]}, size
}

// reflectThreeRows multiplies three rows, or two, by I − uuᵀ from the left.
func reflectThreeRows(m dense.Matrix, u [3]float64) {
	x, y, z := m.Row(0), m.Row(1), m.Row(m.Rows-1)
	u0, u1, u2 := u[0], u[1], u[2]
	for j := reflectRowsFast(x, y, z, &u); j < len(x); j++ {
		share := u0*x[j] + u1*y[j] + u2*z[j]
		z[j], y[j], x[j] = z[j]-share*u2, y[j]-share*u1, x[j]-share*u0 // y comes after z, which it may be
	}
}

// reflectThreeColumns multiplies three columns, or two, by I − uuᵀ from the right.
func reflectThreeColumns(m dense.Matrix, u [3]float64) {
	u0, u1, u2 := u[0], u[1], u[2]
	if m.Cols == 2 {
		for i := range m.Rows {
			x := m.Row(i)
			share := u0*x[0] + u1*x[1]
			x[0], x[1] = x[0]-share*u0, x[1]-share*u1
		}
		return
	}
	for at, data, stride := 0, m.Data, m.Stride; at < len(data); at += stride {
		x := (*[3]float64)(data[at:])
		share := u0*x[0] + u1*x[1] + u2*x[2]
		x[0], x[1], x[2] = x[0]-share*u0, x[1]-share*u1, x[2]-share*u2
	}
}
