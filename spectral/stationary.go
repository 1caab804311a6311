package spectral

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
)

const (
	eliminatedEntries = 1 << 25 // in each factor
	// Below this, the weights of push-sum would underflow.
	leastProbability = 1e-250
)

var (
	errUnderflow = errors.New("some nodes hold less than 1e-250 of the stationary distribution")
	errUnsettled = errors.New("the stationary distribution settles too slowly to be found")
)

// stationary returns π = πP, with every entry good to its own last digits.
func stationary(ctx context.Context, rows, columns *matrix.General, absGap float64, maxMemory int64) (pi []float64, err error) {
	o, iterating := narrowOrder(rows, columns), 40/absGap*entries(rows)
	stride := dense.BandStride(rows.Nodes(), o.width)
	stored := float64(rows.Nodes()) * float64(stride)
	noRoom := memory.Check(maxMemory, "the stationary distribution", 2*8*stored)
	if stored <= eliminatedEntries && noRoom == nil && !(iterating < stored*float64(stride)/50) {
		l, _ := eliminate(o, rows, columns)
		pi = make([]float64, rows.Nodes())
		for i, share := range l.LeftNull() {
			pi[o.nodes[i]] = share
		}
	} else if iterating > maxWork {
		return nil, cmp.Or(noRoom, errUnsettled)
	} else if pi, err = iteratePowers(ctx, columns); err != nil {
		return nil, err
	}
	if floats.Scale(1/floats.Sum(pi), pi); floats.HasNaN(pi) || slices.Min(pi) < leastProbability {
		return nil, errUnderflow
	}
	return pi, nil
}

func iteratePowers(ctx context.Context, c *matrix.General) ([]float64, error) {
	pi, next := uniformUnit(c.Nodes()), make([]float64, c.Nodes())
	least := math.Inf(1)
	for step := 1; float64(step)*entries(c) < maxWork/8; step++ {
		c.Multiply(next, pi)
		if pi, next = next, pi; step%16 != 0 {
			continue
		}
		change := 0.0
		for k := range pi {
			change = max(change, math.Abs(pi[k]-next[k])/max(pi[k], leastProbability))
		}
		// At a hub, rounding can keep the change above the first limit.
		if change <= 8*ulp || change >= least && change < 1e-13 || ctx.Err() != nil {
			return pi, ctx.Err()
		}
		least = min(least, change)
	}
	return nil, errUnsettled
}

// eliminate returns the factors of I − P that dense.Eliminate gives.
func eliminate(o ordering, rows, columns *matrix.General) (l, m dense.Band) {
	below := func(p *matrix.General) dense.Band {
		b := dense.NewBand(p.Nodes(), o.width)
		o.eachBelow(p, func(i, j int, value float64) { b.Row(i)[j] = -value })
		return b
	}
	l, m = below(rows), below(columns)
	dense.Eliminate(l, m)
	return l, m
}

// Kemeny returns Σ 1/(1 − λ) over all eigenvalues but the first: the expected steps from any node to one
// drawn from the stationary distribution. The chain has no negative entry, and its graph is strongly connected.
//
// With G the inverse of I − P without one node, that is tr G − πᵀG1. Both terms keep
// their digits however small the gap is, and they do not cancel if that node is a likely one.
func Kemeny(p *matrix.General) float64 {
	rows, columns := bothWays(p)
	o := narrowOrder(rows, columns)
	l, m := eliminate(o, rows, columns)
	pi := l.LeftNull()
	if likeliest := floats.MaxIdx(pi); pi[len(pi)-1] < 1e-4*pi[likeliest] {
		l, m = eliminate(orderTowards(o.nodes[likeliest], rows, columns), rows, columns)
		pi = l.LeftNull()
	}
	hitting := dense.Of(len(pi), 1, slices.Repeat([]float64{1}, len(pi)))
	l.SolveLower(hitting)
	m.SolveUpper(hitting)
	return dense.InverseTrace(l, m) - floats.Dot(pi, hitting.Data)
}
