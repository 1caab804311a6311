package decentralized

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms/predict"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/internal/conjugate"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
)

func (s *Setting) dgdStep(step float64) (chosen, byDefault float64, err error) {
	if err := s.needContraction(); err != nil {
		return 0, 0, err
	}
	byDefault = (2 - s.instance.Top) / (s.instance.Mu + s.instance.L)
	chosen, err = chooseStep(step, byDefault)
	return chosen, byDefault, err
}

// DGD is Θ' = WΘ − step·G(Θ), which settles at a distance from the optimum; see DGDFloor.
// The default step is (1 + λ_min)/(μ + L).
// See Nedić and Ozdaglar, IEEE Trans. Automatic Control 54(1), 2009.
func (s *Setting) DGD(step float64) (*Solver, error) {
	step, _, err := s.dgdStep(step)
	if err != nil {
		return nil, err
	}
	d, limit := diffusion{step: step, uncorrected: true}, (2-s.instance.Top)/s.instance.L
	solver := newSolver(s.problem, step, s.diffuse(d))
	solver.guarantee(step < limit, s.instance.DGD(step), stepTooLong("below", limit))
	solver.predict = func(ctx context.Context, options predict.Options) (predict.Prediction, error) {
		if floor, err := s.DGDFloor(ctx, step); err != nil || floor >= options.Eps {
			return predict.Prediction{Count: math.Inf(1)}, err
		}
		return s.predictUncorrected(ctx, solver, options)
	}
	// A shorter step is slower but has a lower floor.
	solver.refit, solver.steps = s.DGD, predict.Grid(step, -24, 4, 2)
	return solver, nil
}

// DGDFloor predicts the error at which DGD settles, from (H + A/step)e = −G*,
// where H holds the nodes' Hessians at the optimum. It is exact on a quadratic.
func (s *Setting) DGDFloor(ctx context.Context, step float64) (float64, error) {
	model, in := newRun(s.problem.Model(), s.operator.Order()), s.instance
	var dst, v state
	addHessian := func(b *span) float64 { return rows.Combine(dst.at(b), 1/step, dst.at(b), 1, model.gradients(b, v)) }
	multiply := func(to, from []float64) {
		dst, v = state{to, model.width}, state{from, model.width}
		applyLaplacian(s.operator, to, from)
		model.each(addHessian)
	}
	e := slices.Clone(s.gradients)
	if !conjugate.New(len(e)).Solve(ctx, e, multiply, nil, 1e-10, conjugateSteps((in.L+in.Top/step)/in.Mu)) && ctx.Err() == nil {
		return 0, errors.New("the linear system for the floor did not converge")
	}
	return floats.Norm(e, 2), ctx.Err()
}

// DiminishingDGD is DGD at the step step·t₀/(t + t₀) from iteration t, with t₀ = 2/(μ·step).
// It reaches the optimum, with an error that falls as 1/t.
func (s *Setting) DiminishingDGD(step float64) (*Solver, error) {
	step, byDefault, err := s.dgdStep(step)
	if err != nil {
		return nil, err
	}
	theorem := bounds.DiminishingDGD{Instance: s.instance, Step: step}
	d := diffusion{step: step, uncorrected: true, delay: theorem.Delay()}
	solver := newSolver(s.problem, step, s.diffuse(d), Parameter{"delay", d.delay})
	solver.guarantee(step <= byDefault, theorem, stepTooLong("of at most", byDefault))
	solver.predict = func(ctx context.Context, options predict.Options) (predict.Prediction, error) {
		// In the long run the error is the floor of the current step. Where the
		// nodes hardly disagree, what is left of the start lasts longer than that.
		shrink := options.Eps / (step * s.floorSlope())
		count := max(1, math.Ceil(d.delay*(1/shrink-1)))
		if shrink*shrink < options.Eps/3 && step <= byDefault || options.Limit > 0 && count >= options.Limit {
			return predict.Prediction{Count: count}, nil
		}
		stepped, err := s.predictUncorrected(ctx, solver, options)
		return predict.Prediction{Count: max(count, stepped.Count)}, err
	}
	return solver.tunable(s.DiminishingDGD), nil
}

// floorSlope returns the limit of DGD's floor over its step, as the step shrinks:
// the norm of X = A⁺G*/R after the common shift that makes ΣH_i x_i vanish.
func (s *Setting) floorSlope() float64 {
	model := newRun(s.problem.Model(), s.operator.Order())
	x, weighted, mean := state{s.potential, model.width}, model.temporary(), make([]float64, model.width)
	model.each(byNode(func(i int, _ []float64) { model.oracles[i].Gradient(weighted.row(i), x.row(i)) }))
	matrix.Center(weighted.values, mean)
	shift := make([]float64, model.width)
	s.problem.Model().Mean().Solve(shift, 0, mean)
	squares := 0.0
	for row := range slices.Chunk(x.values, x.width) {
		squares += rows.SquaredDistance(row, shift)
	}
	return math.Sqrt(squares)
}

// DualAveraging gossips sums of gradients, on a ball that holds the optimum:
//
//	Z' = WZ + G(X),   X' = the rows of −step·Z'/√(t + 2), projected onto the ball,
//
// and Θ is the mean of the X so far. It does not use strong convexity, and is very slow.
// See Duchi, Agarwal and Wainwright, IEEE Trans. Automatic Control 57(3), 2012.
func (s *Setting) DualAveraging(step float64) (*Solver, error) {
	if err := s.needContraction(); err != nil {
		return nil, err
	}
	p, in := s.problem, s.instance
	zero, gradient := make([]float64, p.Features()), make([]float64, p.Features())
	slopeAtZero := func(f *problem.Oracle) float64 {
		f.Gradient(gradient, zero)
		return floats.Norm(gradient, 2)
	}
	radius, steepest := slopeAtZero(p.Mean())/in.GlobalMu, 0.0
	for node := range p.Nodes() {
		steepest = max(steepest, slopeAtZero(p.Node(node))+in.L*radius)
	}
	network := math.Sqrt(2 + 12/in.AbsGap())
	step, err := chooseStep(step, radius/(steepest*network))
	if err != nil {
		return nil, err
	}
	solver := newSolver(p, step, s.averageDuals(step, radius), Parameter{"radius", radius}, Parameter{"max_gradient", steepest})
	scale := 2 * radius * steepest * network / (in.GlobalMu * floats.Dot(p.Optimum, p.Optimum))
	solver.guarantee(step == radius/(steepest*network), bounds.DualAveraging{Scale: scale}, errNoTheorem)
	solver.predict = func(context.Context, predict.Options) (predict.Prediction, error) {
		return predict.Prediction{}, ErrNoPredictor
	}
	return solver, nil
}

func (s *Setting) averageDuals(step, radius float64) recurrence {
	return func(p *problem.Problem) *Run {
		r := newRun(p, s.operator.Order())
		x, z, mixed := r.primal(), r.primal(), r.temporary()
		project := func(b *span) float64 {
			t := float64(r.iteration)
			rows.Combine(r.theta.at(b), t/(t+1), r.theta.at(b), 1/(t+1), x.at(b))
			rows.Combine(b.scratch, 1, r.gradients(b, x), -1, mixed.at(b))
			rows.Combine(z.at(b), 1, z.at(b), 1, b.scratch)
			shrink := step / math.Sqrt(t+2)
			for i := b.lo; i < b.hi; i++ {
				floats.ScaleTo(x.row(i), -min(shrink, radius/math.Sqrt(floats.Dot(z.row(i), z.row(i)))), z.row(i))
			}
			return r.distance(b)
		}
		r.step = func() float64 {
			r.multiply(s.operator, mixed, z)
			r.chargeGradient()
			return r.each(project)
		}
		return r
	}
}
