package lanczos

import "github.com/gossipcalc/gossipcalc/matrix"

// Product is the Symmetric matrix that a plain multiplication defines.
type Product struct {
	Multiply func(dst, v []float64)
	scratch  []float64
}

// Relax implements Symmetric. Of the sums it takes only Dot.
func (p *Product) Relax(dst, x, prev []float64, c matrix.Coefficients) (sums matrix.Sums) {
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
