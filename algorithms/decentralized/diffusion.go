package decentralized

import (
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/rows"
)

// A diffusion is the recurrence that EXTRA, NIDS and DGD share. Gossip acts on Θ,
//
//	Θ' = Θ − AΘ − step·G(Θ) − Y,   Y' = Y + AΘ/2,
//
// or, if the gradient step comes first, on Z = Θ − step·G(Θ) − Y:
//
//	Θ' = Z − AZ/2,   Y' = Y + AZ/2.
//
// Either way an iteration takes one gradient and one round.
type diffusion struct {
	step          float64
	gradientFirst bool
	uncorrected   bool    // whether Y stays 0
	delay         float64 // if positive, the step from iteration t is step·delay/(t + delay)
}

func (s *Setting) diffuse(d diffusion) recurrence {
	return func(p *problem.Problem) *Run {
		r := newRun(p, s.operator.Order())
		mixed, step := r.temporary(), d.step
		var y state
		if !d.uncorrected {
			y = r.dual(-d.step, 1)
		}
		descend := func(b *span) float64 {
			theta, gradients := r.theta.at(b), r.currentGradients(b)
			if d.uncorrected {
				return rows.Combine(theta, 1, theta, -step, gradients)
			}
			rows.Combine(gradients, step, gradients, 1, y.at(b))
			return rows.Combine(theta, 1, theta, -1, gradients)
		}
		share := 0.5
		if !d.gradientFirst {
			share = 1
			r.allowForesight()
		}
		finish := func(b *span) float64 {
			if !d.gradientFirst {
				descend(b)
			}
			if !d.uncorrected {
				rows.Combine(y.at(b), 1, y.at(b), 0.5, mixed.at(b))
			}
			rows.Combine(r.theta.at(b), 1, r.theta.at(b), -share, mixed.at(b))
			r.foresee(b)
			return r.distance(b)
		}
		r.step = func() float64 {
			if d.delay > 0 {
				step = d.step * d.delay / (float64(r.iteration) + d.delay)
			}
			if d.gradientFirst {
				r.each(descend)
			}
			r.chargeGradient()
			r.multiply(s.operator, mixed, r.theta)
			return r.each(finish)
		}
		return r
	}
}

// Extra is EXTRA: gossip and a gradient step, corrected by the running sum of disagreements.
// The default step is 2/(μ + 2L/(1 + λ_min)).
// See Shi, Ling, Wu and Yin, SIAM J. Optimization 25(2), 2015.
func (s *Setting) Extra(step float64) (*Solver, error) {
	if err := s.needContraction(); err != nil {
		return nil, err
	}
	return s.exactDiffusion(diffusion{step: step}, 1-s.instance.Top/2)
}

// NIDS is EXTRA with the gradient step before the gossip, also called exact
// diffusion. Its default step 2/(μ + L) does not depend on the network.
// See Li, Shi and Yan, arXiv:1704.07807.
func (s *Setting) NIDS(step float64) (*Solver, error) {
	if err := s.needNoExpansion(); err != nil {
		return nil, err
	}
	return s.exactDiffusion(diffusion{step: step, gradientFirst: true}, 1)
}

func (s *Setting) exactDiffusion(d diffusion, margin float64) (solver *Solver, err error) {
	in := s.instance
	if d.step, err = chooseStep(d.step, 2/(in.Mu+in.L/margin)); err != nil {
		return nil, err
	}
	solver = newSolver(s.problem, d.step, s.diffuse(d))
	solver.guarantee(d.step < 2*margin/in.L, in.ExactDiffusion(d.step, margin), stepTooLong("below", 2*margin/in.L))
	return solver.tunable(func(step float64) (*Solver, error) {
		return s.exactDiffusion(diffusion{step: step, gradientFirst: d.gradientFirst}, margin)
	}), nil
}
