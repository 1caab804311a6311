// Package householder reduces a dense symmetric matrix to a tridiagonal one, on all cores.
package householder

//go:generate go run -C ../kernel/gen ./householder -out ../../householder/sweep_amd64.s -stubs ../../householder/sweep_amd64.go -pkg householder

import (
	"context"
	"math"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// Tridiagonalize applies Householder reflections, from its
// last row up, and spoils its lower triangle. off[k] couples the rows k and k+1.
//
// Memory is the limit, so one pass over each row both finishes the previous
// reflection, A −= vwᵀ + wvᵀ, and forms the product with the next.
func Tridiagonalize(ctx context.Context, a dense.Matrix) (diagonal, off []float64, err error) {
	const maxChunks, chunkRows = 8, 64
	n := a.Rows
	diagonal, off = make([]float64, n), make([]float64, n)
	v, w, products := make([]float64, n), make([]float64, n), dense.New(maxChunks, n)
	finish := func(i int) []float64 {
		row := a.Row(i)[:i+1]
		floats.AddScaled(row, -v[i], w[:i+1])
		floats.AddScaled(row, -w[i], v[:i+1])
		return row
	}
	for last := n - 1; last > 0 && ctx.Err() == nil; last-- {
		u := finish(last)[:last]
		diagonal[last], off[last-1] = a.Row(last)[last], reflector(u)
		chunks := min(maxChunks, 1+last/chunkRows)
		edge := func(chunk int) int { return int(float64(last) * math.Sqrt(float64(chunk)/float64(chunks))) } // for equal areas
		parallel.For(chunks, func(chunk int) {
			product := products.Row(chunk)[:last]
			clear(product)
			for i, end := edge(chunk), edge(chunk+1); i < end; i++ {
				sweep(a.Row(i), v, w, u, product, i)
			}
		})
		v, w = u, w[:last]
		clear(w)
		for chunk := range chunks {
			floats.Add(w, products.Row(chunk)[:last])
		}
		floats.AddScaled(w, -floats.Dot(w, v)/2, v)
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	diagonal[0] = finish(0)[0]
	return diagonal, off[:n-1], nil
}

// sweep takes vwᵀ + wvᵀ from row i of the lower triangle, and adds to product what that row and its mirror image make of u.
func sweep(row, v, w, u, product []float64, i int) {
	dot, done := sweepFast(row, v, w, u, product, i)
	for j := done; j < i; j++ {
		row[j] -= v[i]*w[j] + w[i]*v[j]
		dot += row[j] * u[j]
		product[j] += row[j] * u[i]
	}
	row[i] -= 2 * v[i] * w[i]
	product[i] += dot + row[i]*u[i]
}

// reflector turns x into the u for which I − uuᵀ maps x onto its last axis, and returns where it lands.
func reflector(x []float64) (image float64) {
	end, norm := len(x)-1, floats.Norm(x, 2)
	if norm < 1e-100 { // far below the rounding of a matrix whose norm is about 1, and products of it would underflow
		clear(x)
		return 0
	}
	image = -math.Copysign(norm, x[end])
	x[end] -= image
	floats.Scale(1/math.Sqrt(norm*math.Abs(x[end])), x)
	return image
}
