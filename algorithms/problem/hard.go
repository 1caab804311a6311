package problem

import (
	"context"
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/internal/memory"
)

// Hard describes a lower-bound instance, and evaluates the bound.
type Hard = bounds.Chain

// NewHard returns the worst-case quadratic for a path of nodes, as a ridge
// problem with μ = 1. Its rows are the links of a chain of coordinates. The
// nodes at one end hold the even links and those at the other end the odd ones,
// so each new coordinate waits for a message to cross the path. A single node
// holds them all, which is Nesterov's function.
func NewHard(ctx context.Context, chain Hard, maxMemory int64) (*Problem, error) {
	n, d := chain.Nodes, chain.Features
	if !(chain.Kappa > 1 && chain.Kappa <= 1e15) || n < 1 || d < 2 || chain.Side < 1 || 2*chain.Side > max(n, 2) {
		return nil, fmt.Errorf("the hard instance needs 1 < kappa ≤ 1e15, two features and two sides that fit the path, not %+v", chain)
	}
	if err := memory.Check(maxMemory, "the hard instance", 64*float64(n)*float64(d)); err != nil {
		return nil, err
	}
	stride, height := 2, d/2+1
	if n == 1 {
		stride, height = 1, d+1
	}
	scale := math.Sqrt(float64(height*stride) * (chain.Kappa - 1) / 4)
	data := &Data{Features: d, Labels: make([]float64, n*height), Offsets: make([]int, 1, n*height+1)}
	put := func(column int, value float64) {
		data.Columns, data.Values = append(data.Columns, int32(column)), append(data.Values, scale*value)
	}
	for j := range data.Labels {
		node, link := j/height, j%height*stride
		if node >= chain.Side {
			link++
		}
		switch {
		case link > d || chain.Side <= node && node < n-chain.Side: // an empty row
		case link == 0:
			put(0, 1)
			data.Labels[j] = scale
		case link == d:
			put(d-1, math.Sqrt(1-chain.Ratio()))
		default:
			put(link-1, 1)
			put(link, -1)
		}
		data.Offsets = append(data.Offsets, len(data.Values))
	}
	p, err := unsolved(ctx, data, Options{Nodes: n, Loss: Ridge, Split: Ordered, Lambda: 1, MaxMemory: maxMemory})
	if err != nil {
		return nil, err
	}
	p.Hard, p.Optimum = &chain, make([]float64, d)
	for k := range p.Optimum {
		p.Optimum[k] = math.Pow(chain.Ratio(), float64(k+1))
	}
	p.deriveFromOptimum()
	return p, nil
}
