package spectral

import (
	"context"
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/internal/lobpcg"
	"github.com/gossipcalc/gossipcalc/internal/multigrid"
	"github.com/gossipcalc/gossipcalc/internal/sliced"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/topologies"
)

const (
	// A graph that takes longer than this does not suit contraction, or has a crowd of eigenvalues at its gap.
	contractedSteps = 150
	maxSteps        = 5000
)

func layoutOf(w *matrix.W) *sliced.Matrix { return (*sliced.Matrix)(w.Laplacian()) }

// slowestMode iterates until the gap of a connected graph with positive weights
// is known to the tolerance. mass is as for lobpcg.New.
func slowestMode(ctx context.Context, w *matrix.W, mass []float64, options Options) (*lobpcg.Iteration, error) {
	return iterateMode(ctx, w, mass, multigrid.New(layoutOf(w)), options)
}

func gapOf(it *lobpcg.Iteration, err error) (Estimate, error) {
	if err != nil {
		return Estimate{}, err
	}
	return Estimate{it.Value(), it.RelativeError() * it.Value()}, nil
}

// checkBelow refuses a preconditioned gap above the Ritz value of Lanczos, which is an upper bound.
func checkBelow(gap, ritz Estimate) error {
	if gap.Lower() > ritz.Upper() {
		return fmt.Errorf("%w: the gap is below %.1g, but the weights span too many powers of ten to find it", ErrNotConverged, ritz.Upper())
	}
	return nil
}

func iterateMode(ctx context.Context, w *matrix.W, mass []float64, solver *multigrid.Solver, options Options) (*lobpcg.Iteration, error) {
	a := layoutOf(w)
	it, err := lobpcg.New(a, mass, solver, options.Seed)
	for step := 0; err == nil && step < maxSteps; step++ {
		relative := it.RelativeError()
		if relative <= options.Tol {
			return it, nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if options.Progress != nil {
			options.Progress(max(0, math.Log(relative)/math.Log(options.Tol)))
		}
		if step == contractedSteps && solver.Contracts() {
			it.Preconditioner = multigrid.NewFactor(a)
		}
		err = it.Step()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotConverged, err)
	}
	return nil, fmt.Errorf("%w in %d preconditioned steps: the gap is about %.3g, to a relative %.1g; a larger --tol may do", ErrNotConverged, maxSteps, it.Value(), it.RelativeError())
}

// nearlyPeriodic refines the absolute gap of a non-negative W with an eigenvalue close to −1.
//
// The chain that applies W and swaps between two copies of the graph has the
// eigenvalues ±λ, so its gap is the absolute gap of W.
func (p *problem) nearlyPeriodic(ctx context.Context, s Spectrum) (Spectrum, error) {
	n := p.w.Nodes()
	list := topologies.EdgeList{Nodes: 2 * n}
	entries := p.w.CSR()
	var weights []float64
	entries.DoNonZero(func(i, j int, weight float64) {
		list.Add(i, n+j)
		weights = append(weights, weight)
	})
	g, err := list.Graph()
	if err != nil {
		return s, err
	}
	cover, err := matrix.FromEdgeWeights(g, weights)
	if err != nil {
		return s, err
	}
	if s.AbsGap, err = gapOf(slowestMode(ctx, cover, nil, p.Options)); err != nil {
		return s, err
	}
	if s.AbsGap.Upper() < s.Gap.Lower() {
		s.Top = Estimate{2 - s.AbsGap.Value, s.AbsGap.Error + 2*ulp}
	}
	s.Route = Preconditioned
	return s, nil
}
