package spectral

import (
	"context"
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/internal/lanczos"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/random"
)

const (
	// Lanczos needs about 10·√(top/gap) steps or more. Below this ratio the preconditioned route is quicker.
	slowRatio = 4e-4
	// The chance that a random start is too nearly orthogonal to an eigenvector for the error bar to hold.
	unluckyStart = 1e-3
)

// iterate runs Lanczos on both ends, and hands an end that proves slow to the preconditioned solver.
func (p *problem) iterate(ctx context.Context) (Spectrum, error) {
	k := p.newKrylov()
	route := Lanczos
	handOver := func(value float64) bool {
		return p.Route == Preconditioned || p.Route != Lanczos && value < slowRatio*k.top().Value
	}
	err := k.run(ctx, func() float64 {
		if p.disconnected || p.positive && handOver(k.gap().Value) {
			return 0
		}
		return k.shortfall(k.gap(), p.Tol*math.Abs(k.gap().Value))
	})
	if err != nil {
		return Spectrum{}, err
	}
	k.least.Polish(k.Tridiagonal)
	gap := k.gap()
	if p.positive && !p.disconnected && p.Route != Lanczos && (p.Route == Preconditioned || !p.accurate(gap)) {
		if gap, err = preconditionedGap(ctx, p.w, nil, p.Options); err != nil {
			return Spectrum{}, err
		}
		route = Preconditioned
	}

	err = k.run(ctx, func() float64 {
		spectrum := p.exactly(gap, k.top(), route)
		wanted := p.TopTol
		if decides := !p.accurate(spectrum.AbsGap) && 2-k.top().Upper() < gap.Lower(); decides && !(p.stochastic && handOver(2-k.top().Value)) {
			wanted = min(wanted, p.Tol*math.Abs(spectrum.AbsGap.Value))
		}
		return k.shortfall(spectrum.Top, wanted)
	})
	if err != nil {
		return Spectrum{}, err
	}
	k.greatest.Polish(k.Tridiagonal)
	spectrum := p.exactly(gap, k.top(), route)
	if p.stochastic && p.Route != Lanczos && !p.accurate(spectrum.AbsGap) {
		return p.nearlyPeriodic(ctx, spectrum)
	}
	return spectrum, nil
}

// krylov is a Lanczos process with brackets on its two ends.
type krylov struct {
	*lanczos.Process
	least, greatest *lanczos.End
	problem         *problem
}

func (p *problem) newKrylov() *krylov {
	a, depth := p.w.Laplacian(), p.w.Graph().Search().Depth
	rng, start := random.New(p.Seed, "lanczos", 0), memory.Make[float64](a.Nodes())
	for row, node := range a.Order() {
		// Signs that alternate along edges are close to the top eigenvector of a mesh, where it is slowest to emerge.
		start[row] = 2*rng.Float64() - 1 + float64(1-2*(depth[node]&1))
	}
	process := lanczos.New(a, start, 1)
	share := leastShare(process)
	return &krylov{process, lanczos.Least(p.lo, p.hi, share), lanczos.Greatest(p.lo, p.hi, share), p}
}

// leastShare is what all but an unlucky start has on any one eigenvector:
// the projection of a uniform cube on any direction has a density of at most 1/√2.
func leastShare(p *lanczos.Process) float64 { return math.Pow(unluckyStart/p.StartNorm, 2) / 2 }

// ritzDrift is how far rounding may have moved Ritz values outside a spectrum of this width.
func ritzDrift(p *lanczos.Process, width float64) float64 {
	return (8 + math.Sqrt(float64(p.Order()))) * ulp * width
}

func (k *krylov) rounding() float64 { return ritzDrift(k.Process, k.problem.hi-k.problem.lo) }

func (k *krylov) gap() Estimate { return Estimate{k.least.Ritz(), k.least.Width() + k.rounding()} }

func (k *krylov) top() Estimate {
	return Estimate{k.greatest.Ritz(), k.greatest.Width() + k.rounding()}
}

// shortfall is the ratio of an error to the one wanted, or to the least that rounding allows.
func (k *krylov) shortfall(e Estimate, wanted float64) float64 {
	return e.Error / max(wanted, 2*k.rounding())
}

// run extends the process until the shortfall is at most 1.
func (k *krylov) run(ctx context.Context, shortfall func() float64) error {
	limit := 20_000 + 50*k.problem.w.Nodes()
	// A check costs as much as a few steps on a graph with as many nodes as there have been steps.
	for first := math.NaN(); ; {
		if k.Order() > 0 {
			left := shortfall()
			if left <= 1 {
				return nil
			}
			if !(first >= left) {
				first = left
			}
			k.problem.Progress(1 - math.Log(left)/math.Log(first))
		}
		if k.Exhausted() || k.Order() >= limit {
			return fmt.Errorf("%w in %d Lanczos steps: the gap is %.3g ± %.1g so far", ErrNotConverged, k.Order(), k.gap().Value, k.gap().Error)
		}
		stride := 4 + k.Order()/32 + min(k.Order()/4, 1000*k.Order()/k.problem.w.Graph().Edges())
		for target := k.Order() + stride; k.Order() < target && !k.Exhausted(); {
			if err := ctx.Err(); err != nil {
				return err
			}
			k.Extend(k.Order() + 1)
		}
		k.least.Narrow(k.Tridiagonal)
		k.greatest.Narrow(k.Tridiagonal)
	}
}
