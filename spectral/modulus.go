package spectral

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
)

const (
	denseModulusNodes = 120
	lastResortNodes   = 1000 // for the dense solver, where Arnoldi fails
)

// secondModulus returns 1 − |λ₂|. An eigenvalue of a matrix that is far from normal, as
// on a de Bruijn graph, can be much less accurate than its residual. So it is found again from
// the transpose with slightly scaled rows, and how far that moves it tells its condition.
func secondModulus(ctx context.Context, p, transpose *matrix.General, options Options) (Estimate, Route, error) {
	const nudge, wellConditioned = 1e-9, 1e3
	scales := randomVector(p.Nodes(), options.Seed+1)
	for k := range scales {
		scales[k] = 1 + nudge*scales[k]
	}
	both := func(solve func(context.Context, *matrix.General, []float64) (Estimate, error)) (Estimate, error) {
		var gaps [2]Estimate
		var errs [2]error
		parallel.For(2, func(k int) {
			gaps[k], errs[k] = solve(ctx, []*matrix.General{p, transpose}[k], [][]float64{nil, scales}[k])
		})
		gap, moved := gaps[0], math.Abs(gaps[0].Value-gaps[1].Value)
		if moved <= wellConditioned*nudge {
			gap.Error += min(4*moved, gap.Error*10*moved/nudge)
		} else {
			gap.Error += 4 * moved
		}
		if err := cmp.Or(errs[0], errs[1]); err != nil || gap.Error <= max(0.1*math.Abs(gap.Value), 1e-12) {
			return gap, err
		}
		return gap, fmt.Errorf("%w: the matrix is so far from normal that rounding decides its eigenvalues", ErrNotConverged)
	}
	if p.Nodes() > denseModulusNodes {
		nearby := orderTowards(0, p, transpose).nodes
		gap, err := both(func(ctx context.Context, p *matrix.General, scales []float64) (Estimate, error) {
			return arnoldiGap(ctx, p, scales, nearby, options)
		})
		if !errors.Is(err, ErrNotConverged) || p.Nodes() > lastResortNodes {
			return gap, Arnoldi, err
		}
	}
	gap, err := both(denseModulusGap)
	return gap, Dense, err
}

func denseModulusGap(ctx context.Context, p *matrix.General, scales []float64) (Estimate, error) {
	m := denseOf(p)
	for row, scale := range scales {
		floats.Scale(scale, m.Row(row))
	}
	values, err := complexEigenvalues(ctx, m)
	if err != nil {
		return Estimate{}, err
	}
	return Estimate{1 - cmplx.Abs(values[1]), float64(p.Nodes()+4) * ulp}, nil
}
