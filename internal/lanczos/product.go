package lanczos

import (
	"context"

	"github.com/gossipcalc/gossipcalc/internal/kernel"
	"github.com/gossipcalc/gossipcalc/internal/random"
)

// Product is the Symmetric matrix that a plain multiplication defines.
type Product struct {
	Multiply func(dst, v []float64)
	scratch  []float64
}

// Relax implements Symmetric. Of the sums it takes only Dot.
func (p *Product) Relax(dst, x, prev []float64, c kernel.Coefficients) (sums kernel.Sums) {
	if p.scratch == nil {
		p.scratch = make([]float64, len(x))
	}
	p.Multiply(p.scratch, x)
	for k, value := range x {
		dst[k] = c.Keep*value + c.Momentum*(value-prev[k]) - c.Step*p.scratch[k]
		sums.Dot += dst[k] * value
	}
	return sums
}

// Outer runs Lanczos on a matrix of the given order from a fixed random start,
// and returns the outer end of the bracket. That is a safe limit on the
// eigenvalue, and within a relative 1e-10 of it if 400 steps are enough.
func (e *End) Outer(ctx context.Context, order int, multiply func(dst, v []float64)) float64 {
	const accuracy, maxSteps = 1e-10, 400
	start, source := make([]float64, order), random.New(1, "outer end", 0)
	for k := range start {
		start[k] = source.NormFloat64()
	}
	process := New(&Product{Multiply: multiply}, start, 0)
	for e.Width() > accuracy*max(e.inner, -e.inner) && process.Order() < maxSteps && ctx.Err() == nil {
		if process.Extend(process.Order() + 4); process.Exhausted() {
			e.Polish(process.Tridiagonal)
			return e.Ritz()
		}
		e.Narrow(process.Tridiagonal)
	}
	return e.sign * e.outer
}
