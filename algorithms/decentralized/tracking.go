package decentralized

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms/predict"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A tracker is the part of gradient tracking that all networks share:
// T = Y + G(Θ) follows the mean gradient, and Y' = Y − AT.
type tracker struct {
	*Run
	y, t, mixedT state
	correct      update
}

func newTracker(p *problem.Problem, order []int32, step float64) *tracker {
	k := &tracker{Run: newRun(p, order)}
	k.y, k.t, k.mixedT = k.dual(-1, step), k.temporary(), k.temporary()
	k.correct = func(b *span) float64 {
		rows.Combine(k.y.at(b), 1, k.y.at(b), -1, k.mixedT.at(b))
		return k.distance(b)
	}
	return k
}

// track sets a span of T, and returns it.
func (k *tracker) track(b *span) []float64 {
	rows.Combine(k.t.at(b), 1, k.y.at(b), 1, k.currentGradients(b))
	return k.t.at(b)
}

// finish moves Y and ends an iteration, in whose round every message held a row of both T and Θ.
func (k *tracker) finish(a matrix.Operator) (squares float64) {
	rounds, messages := a.Traffic()
	k.chargeGradient()
	k.chargeTraffic(rounds, 2*messages)
	applyLaplacian(a, k.mixedT.values, k.t.values)
	return k.each(k.correct)
}

func track(network func() matrix.Schedule, step float64) recurrence {
	return func(p *problem.Problem) *Run {
		schedule := network()
		a := schedule.At(0)
		k := newTracker(p, a.Order(), step)
		k.allowForesight()
		mixed := k.temporary()
		descend := func(b *span) float64 {
			rows.Combine(b.scratch, 1, mixed.at(b), step, k.track(b))
			rows.Combine(k.theta.at(b), 1, k.theta.at(b), -1, b.scratch)
			k.foresee(b)
			return 0
		}
		k.step = func() float64 {
			if k.iteration > 0 {
				a = schedule.At(k.iteration)
			}
			applyLaplacian(a, mixed.values, k.theta.values)
			k.each(descend)
			return k.finish(a)
		}
		return k.Run
	}
}

// DIGing is gradient tracking:
//
//	T = Y + G(Θ),   Θ' = WΘ − step·T,   Y' = WT − G(Θ).
//
// An iteration takes one gradient and one round of two vectors. The default step is (1 + λ_min)²/(4L).
// See Nedić, Olshevsky and Shi, arXiv, 2016.
func (s *Setting) DIGing(step float64) (*Solver, error) {
	if err := s.needContraction(); err != nil {
		return nil, err
	}
	return s.diging(step, s.modes())
}

func (s *Setting) diging(step float64, modes []bounds.Mode) (*Solver, error) {
	step, err := chooseStep(step, math.Pow(2-s.instance.Top, 2)/(4*s.instance.L))
	if err != nil {
		return nil, err
	}
	solver := newSolver(s.problem, step, track(func() matrix.Schedule { return matrix.Static{Operator: s.operator} }, step))
	envelope, found := s.instance.DIGing(step, modes)
	solver.guarantee(found, envelope, errors.New("the small-gain test proves no rate at this step on this network"))
	return solver.tunable(func(step float64) (*Solver, error) { return s.diging(step, modes) }), nil
}

// modes spreads G* over the eigenvectors of W, or returns nil if those are too costly.
func (s *Setting) modes() []bounds.Mode {
	const maxNodes = 256
	var eigen mat.EigenSym
	n := s.w.Nodes()
	if n > maxNodes || !eigen.Factorize(s.w.Dense(), true) {
		return nil
	}
	var shares mat.Dense
	shares.Mul(eigen.RawQ().T(), matrix.Unpack(s.operator, s.gradients))
	modes := make([]bounds.Mode, n-1) // the last eigenvector is the constant
	for k := range modes {
		modes[k] = bounds.Mode{Z: 1 - eigen.RawValues()[k], Squares: floats.Dot(shares.RawRowView(k), shares.RawRowView(k))}
	}
	return modes
}

var errNoAmplitude = errors.New("the theorem for this kind of network proves a rate at very small steps, and gives no constant")

// VaryingDIGing is DIGing on a network that changes. The edges of every window
// of some fixed length must together connect the nodes. network returns a
// schedule at its start, for each run and each prediction. The default step
// 1/(4L) is found by experiment, for matrices without negative eigenvalues.
func VaryingDIGing(p *problem.Problem, network func() matrix.Schedule, step float64) (*Solver, error) {
	step, err := chooseStep(step, 1/(4*p.Local.L))
	if err != nil {
		return nil, err
	}
	if nodes := network().At(0).Nodes(); nodes != p.Nodes() {
		return nil, errNodes(p, nodes)
	}
	solver := newSolver(p, step, track(network, step))
	_, fixed := network().(matrix.Static)
	solver.varying, solver.NoGuarantee = !fixed, errNoAmplitude
	return solver.tunable(func(step float64) (*Solver, error) { return VaryingDIGing(p, network, step) }), nil
}

// DirectedDIGing is DIGing on one doubly stochastic matrix that need not be symmetric.
// Complex eigenvalues near the unit circle allow only a short step, so a step of 0
// asks for the one among 1/(4L), 1/(8L), .. with the least predicted count, as for PushDIGing.
func DirectedDIGing(ctx context.Context, p *problem.Problem, network matrix.Operator, step float64, options predict.Options) (*Solver, error) {
	solver, err := VaryingDIGing(p, func() matrix.Schedule { return matrix.Static{Operator: network} }, step)
	if err != nil || step != 0 {
		return solver, err
	}
	return solver.halved(ctx, options)
}

// PushDIGing is DIGing on a strongly connected directed network. The operator is
// I − P for a column-stochastic P, whose imbalance the weights v undo:
//
//	T = Y + G(Θ),   v' = Pv,   Θ' = P(vΘ − step·T)/v',   Y' = PT − G(Θ).
//
// No step suits every network: a directed cycle needs one far below 1/L. So a
// step of 0 asks for the one among 1/L, 1/(2L), .. with the least predicted
// count under the options, and that is the only use of the context.
func PushDIGing(ctx context.Context, p *problem.Problem, network matrix.Operator, step float64, options predict.Options) (*Solver, error) {
	if network.Nodes() != p.Nodes() {
		return nil, errNodes(p, network.Nodes())
	}
	var at func(step float64) (*Solver, error)
	at = func(step float64) (*Solver, error) {
		solver := newSolver(p, step, push(network, step))
		solver.NoGuarantee, solver.transient = errNoAmplitude, 20_000 // for the weights to settle
		return solver.tunable(at), nil
	}
	longest, err := chooseStep(step, 1/p.Local.L)
	if err != nil {
		return nil, err
	}
	solver, _ := at(longest)
	if step != 0 {
		return solver, nil
	}
	return solver.halved(ctx, options)
}

func push(network matrix.Operator, step float64) recurrence {
	return func(p *problem.Problem) *Run {
		k := newTracker(p, network.Order(), step)
		sent, received := k.temporary(), k.temporary()
		weights, next := slices.Repeat([]float64{1}, p.Nodes()), make([]float64, p.Nodes())
		send := func(b *span) float64 {
			k.track(b)
			for i := b.lo; i < b.hi; i++ {
				rows.Combine(sent.row(i), weights[i], k.theta.row(i), -step, k.t.row(i))
			}
			return 0
		}
		rescale := byNode(func(i int, _ []float64) { floats.ScaleTo(k.theta.row(i), 1/weights[i], received.row(i)) })
		k.step = func() float64 {
			k.each(send)
			applyGossip(network, received.values, sent.values)
			applyGossip(network, next, weights)
			weights, next = next, weights
			k.each(rescale)
			return k.finish(network)
		}
		return k.Run
	}
}
