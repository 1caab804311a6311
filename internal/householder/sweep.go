package householder

import (
	"math"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// sweep takes one QR step for each pair of shifts. Each raises a bulge at the top of H, and all are chased down three rows apart.
// They advance within a window on the diagonal, and the rest of H catches up by products.
// Each of three rows of room holds as many rows of H as the window has: at most 6 for each pair, and 12 more.
func sweep(h dense.Matrix, pairs []shiftPair, room dense.Matrix) {
	n, chain := h.Rows, 3*(len(pairs)-1)
	advance, reflectors := max(chain, 12), make([][3]float64, len(pairs))
	for first := 0; first-chain < n-1; first += advance {
		top, bottom := max(0, first-chain), min(n, first+advance+2)
		m := bottom - top
		q := dense.Of(m, m, room.Row(2)) // the product of the reflections, which multiplies from the left
		clear(q.Data)
		for i := range m {
			q.Row(i)[i] = 1
		}
		// At a step, the reflection of bulge b starts at the row step − 3b. The bulges from lo to hi − 1 are within H.
		for step := first; step < first+advance; step++ {
			lo, hi := max(0, step-n+4)/3, min(len(pairs), step/3+1)
			for b := lo; b < hi; b++ {
				reflectors[b] = nextReflector(&h, step-3*b, &pairs[b])
			}
			for b := lo; b < hi; b++ {
				row, u := step-3*b, &reflectors[b]
				reflectThreeRows(&h, row, row, bottom, u)
				reflectThreeRows(&q, row-top, max(0, first-3*b-top), min(m, row+2*b+3-top), u)
			}
			for b := lo; b < hi; b++ {
				reflectThreeColumns(&h, step-3*b, top, min(n, step-3*b+4), &reflectors[b])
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

// nextReflector returns the one that moves a bulge down from the column before a row, or raises it at the top.
func nextReflector(h *dense.Matrix, row int, s *shiftPair) [3]float64 {
	var x, y, z float64
	at := row*h.Stride + row - 1
	if row == 0 { // the first column of (H − s₁I)(H − s₂I)
		r0, r1, r2 := h.Row(0), h.Row(1), h.Row(2)
		x = (r0[0]-s.first)*(r0[0]-s.second) + s.imaginary*s.imaginary + r0[1]*r1[0]
		y, z = r1[0]*((r0[0]-s.first)+(r1[1]-s.second)), r1[0]*r2[1]
	} else {
		x, y, h.Data[at+h.Stride] = h.Data[at], h.Data[at+h.Stride], 0
		if row+2 < h.Rows {
			z, h.Data[at+2*h.Stride] = h.Data[at+2*h.Stride], 0
		}
	}
	// This is reflector, whose calls would cost more than the work.
	norm := math.Sqrt(x*x + y*y + z*z)
	if norm < negligible {
		return [3]float64{}
	}
	image := -math.Copysign(norm, x)
	if x -= image; row > 0 {
		h.Data[at] = image
	}
	scale := 1 / math.Sqrt(norm*math.Abs(x))
	return [3]float64{scale * x, scale * y, scale * z}
}

// reflectThreeRows multiplies some columns of three rows, or of the last two, by I − uuᵀ from the left.
func reflectThreeRows(m *dense.Matrix, row, left, right int, u *[3]float64) {
	part := func(row int) []float64 { return m.Data[row*m.Stride+left:][:right-left] }
	x, y, z := part(row), part(row+1), part(min(row+2, m.Rows-1))
	u0, u1, u2 := u[0], u[1], u[2]
	for j := reflectRowsFast(x, y, z, u); j < len(x); j++ {
		share := u0*x[j] + u1*y[j] + u2*z[j]
		z[j], y[j], x[j] = z[j]-share*u2, y[j]-share*u1, x[j]-share*u0 // y comes after z, which it may be
	}
}

// reflectThreeColumns multiplies some rows of three columns, or of the last two, by I − uuᵀ from the right.
func reflectThreeColumns(m *dense.Matrix, column, top, bottom int, u *[3]float64) {
	u0, u1, u2, data, stride := u[0], u[1], u[2], m.Data, m.Stride
	third := min(2, m.Cols-1-column)
	for at, end := top*stride+column, bottom*stride; at < end; at += stride {
		x, y, z := data[at], data[at+1], data[at+third]
		share := u0*x + u1*y + u2*z
		data[at+third], data[at+1], data[at] = z-share*u2, y-share*u1, x-share*u0
	}
}
