package decentralized

import (
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/chebyshev"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"github.com/gossipcalc/gossipcalc/matrix"
)

// A mixing is a gossip operator M with its non-zero eigenvalues.
type mixing struct {
	chebyshev.Interval
	rounds   int
	operator func() matrix.Operator // a new one for each run, since it may keep scratch space
}

func (s *Setting) plainMixing() mixing {
	return mixing{chebyshev.Interval{Lo: s.instance.Gap, Hi: s.instance.Top}, 1, func() matrix.Operator { return s.operator }}
}

// chebyshevMixing takes ⌊1/√γ⌋ rounds, which bring the ratio of M's eigenvalues within 4.
func (s *Setting) chebyshevMixing() mixing {
	plain := s.plainMixing().Interval
	rounds := int(math.Sqrt(plain.Hi/plain.Lo) + 1e-9)
	return mixing{plain.Accelerated(float64(rounds)), rounds, func() matrix.Operator { return chebyshev.NewOperator(s.operator, plain, rounds) }}
}

func (m mixing) parameters() []Parameter {
	return []Parameter{{"rounds", float64(m.rounds)}, {"lower", m.Lo}, {"upper", m.Hi}}
}

// SSDA is accelerated ascent on the dual problem. With M = A,
//
//	Θ' solves G(Θ') = X,   Y' = X − step·MΘ',   X' = Y' + momentum·(Y' − Y).
//
// An iteration takes one local solve and one round. The default step is μ over M's largest eigenvalue.
// See Scaman, Bach, Bubeck, Lee and Massoulié, ICML 2017.
func (s *Setting) SSDA(step float64) (*Solver, error) { return s.dualAscent(s.plainMixing(), step) }

// MSDA is SSDA with Chebyshev gossip for M, which meets the lower bounds in both solves and rounds.
func (s *Setting) MSDA(step float64) (*Solver, error) { return s.dualAscent(s.chebyshevMixing(), step) }

func (s *Setting) dualAscent(m mixing, step float64) (*Solver, error) {
	if err := s.needRoomToSolve(); err != nil {
		return nil, err
	}
	in := s.instance
	step, err := chooseStep(step, in.Mu/m.Hi)
	if err != nil {
		return nil, err
	}
	momentum := bounds.Momentum(in.L / (step * m.Lo))
	solver := newSolver(s.problem, step, func(p *problem.Problem) *Run {
		r, operator := newRun(p, s.operator.Order()), m.operator()
		x, y, mixed := r.dual(1, 1/in.Mu), r.dual(1, 1/in.Mu), r.temporary()
		solve := byNode(func(i int, _ []float64) { r.oracles[i].Solve(r.theta.row(i), 0, x.row(i)) })
		ascend := func(b *span) float64 {
			next := b.scratch
			rows.Combine(next, 1, x.at(b), -step, mixed.at(b))
			rows.Combine(x.at(b), 1+momentum, next, -momentum, y.at(b))
			copy(y.at(b), next)
			return r.distance(b)
		}
		r.step = func() float64 {
			r.each(solve)
			r.chargeSolve()
			r.multiply(operator, mixed, r.theta)
			return r.each(ascend)
		}
		return r
	}, append([]Parameter{{"momentum", momentum}}, m.parameters()...)...)
	solver.guarantee(step == in.Mu/m.Hi, in.DualAscent(m.Interval), errNoTheorem)
	return solver.tunable(func(step float64) (*Solver, error) { return s.dualAscent(m, step) }), nil
}

// OPAPC has the orders of MSDA with gradients in place of solves. With η the step and Chebyshev gossip M,
//
//	V = τΘ + (1 − τ)F,   Q = Θ − η(G(V) − μV),   Y' = Y + ωM(Q − ηY)/(1 + ημ),
//	Θ' = (Q − ηY')/(1 + ημ),   F' = V + 2τ/(2 − τ)·(Θ' − Θ).
//
// See Kovalev, Salim and Richtárik, 2020.
func (s *Setting) OPAPC(step float64) (*Solver, error) {
	in, m := s.instance, s.chebyshevMixing()
	tau := min(1, math.Sqrt(m.Hi/m.Lo*in.Mu/in.L)/2)
	eta, err := chooseStep(step, 1/(4*tau*in.L))
	if err != nil {
		return nil, err
	}
	omega, shrink, push := 1/(eta*m.Hi), 1/(1+eta*in.Mu), 2*tau/(2-tau)
	solver := newSolver(s.problem, eta, func(p *problem.Problem) *Run {
		r, operator := newRun(p, s.operator.Order()), m.operator()
		f, y, trial, mixed := r.primal(), r.dual(-1, eta), r.temporary(), r.temporary()
		// trial is Θ' with the old Y, and f holds V between the two halves.
		propose := func(b *span) float64 {
			v := f.at(b)
			rows.Combine(v, tau, r.theta.at(b), 1-tau, v)
			gradient := r.gradients(b, f)
			rows.Combine(gradient, 1, gradient, 1, y.at(b))
			rows.Combine(gradient, 1, gradient, -in.Mu, v)
			rows.Combine(trial.at(b), shrink, r.theta.at(b), -shrink*eta, gradient)
			return 0
		}
		correct := func(b *span) float64 {
			move := b.scratch
			rows.Combine(y.at(b), 1, y.at(b), omega, mixed.at(b))
			rows.Combine(trial.at(b), 1, trial.at(b), -shrink*eta*omega, mixed.at(b))
			rows.Combine(move, 1, trial.at(b), -1, r.theta.at(b))
			rows.Combine(f.at(b), 1, f.at(b), push, move)
			copy(r.theta.at(b), trial.at(b))
			return r.distance(b)
		}
		r.step = func() float64 {
			r.each(propose)
			r.chargeGradient()
			r.multiply(operator, mixed, trial)
			return r.each(correct)
		}
		return r
	}, append([]Parameter{{"tau", tau}, {"omega", omega}}, m.parameters()...)...)
	solver.guarantee(eta == 1/(4*tau*in.L), in.OPAPC(m.Interval, tau, eta), errNoTheorem)
	return solver.tunable(s.OPAPC), nil
}
