package decentralized

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms/predict"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/lanczos"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

// A splitting is a method of multipliers. It writes A = D − N with D diagonal,
// and minimises the augmented Lagrangian roughly, by sweeps in which node i solves
//
//	∇f_i(u_i') + c·D_ii·u_i' = (c·NU − Y)_i,
//
// from U = Θ. Then Θ' = U and Y' = Y + c·AU. A sweep takes one solve and one round.
type splitting struct {
	diagonal []float64 // D, by node
	largest  float64   // eigenvalue of N
	definite bool      // whether N is positive semidefinite
	sweeps   int

	newton     bool // whether f_i gives way to its quadratic model at Θ
	sequential bool // whether the nodes take turns, and Y moves twice as far
}

// ADMM is the decentralised alternating direction method of multipliers: one
// sweep with D = 2(I − diag W). The step of this and the next three methods is
// the penalty c, by default √(μL·sweeps/(gap·‖N‖)).
// See Shi, Ling, Yuan, Wu and Yin, 2014.
func (s *Setting) ADMM(penalty float64) (*Solver, error) {
	return s.lagrangian(s.splitByDegree(1), penalty)
}

// SequentialADMM lets the nodes solve in the order of their numbers, each with its neighbours' newest rows.
// See Wei and Ozdaglar, CDC 2012.
func (s *Setting) SequentialADMM(penalty float64) (*Solver, error) {
	split := s.splitByDegree(1)
	split.sequential = true
	return s.lagrangian(split, penalty)
}

// The sweeps in an iteration of AugmentedLagrangian and of ESOM.
const (
	JacobiSweeps = 3
	ESOMSweeps   = 2
)

// AugmentedLagrangian takes three Jacobi sweeps with D = 2I.
// See Jakovetić, Moura and Xavier, IEEE Trans. Automatic Control 60(4), 2015.
func (s *Setting) AugmentedLagrangian(penalty float64) (*Solver, error) {
	if err := s.needNoExpansion(); err != nil {
		return nil, err
	}
	return s.lagrangian(splitting{diagonal: slices.Repeat([]float64{2}, s.w.Nodes()), largest: 2, definite: true, sweeps: JacobiSweeps}, penalty)
}

// ESOM takes two of ADMM's sweeps on a quadratic model, so an iteration needs one gradient and one Hessian.
// See Mokhtari, Shi, Ling and Ribeiro, IEEE Trans. Signal and Information Processing over Networks 2(4), 2016.
func (s *Setting) ESOM(penalty float64) (*Solver, error) {
	split := s.splitByDegree(ESOMSweeps)
	split.newton = true
	return s.lagrangian(split, penalty)
}

func (s *Setting) splitByDegree(sweeps int) splitting {
	n := s.w.Nodes()
	split := splitting{diagonal: make([]float64, n), largest: 1, definite: true, sweeps: sweeps}
	if n == 1 { // N is 0, and any limit on it serves
		return split
	}
	reach := 0.0
	for node := range n {
		_, weights := s.w.Row(node)
		split.diagonal[node] = 2 * floats.Sum(weights)
		reach = max(reach, 2*floats.Norm(weights, 1))
		split.definite = split.definite && floats.Min(weights) >= 0
	}
	multiply := func(dst, v []float64) {
		for node := range dst {
			neighbors, weights := s.w.Row(node)
			dst[node] = split.diagonal[node]/2*v[node] + rows.SparseDot(neighbors, weights, v)
		}
	}
	ctx, share := context.Background(), 1e-10/float64(n)
	split.largest = lanczos.Greatest(0, reach*(1+1e-10), share).Outer(ctx, n, multiply)
	split.definite = split.definite || lanczos.Least(-reach, reach, share).Outer(ctx, n, multiply) > -1e-12
	return split
}

func (s *Setting) lagrangian(split splitting, penalty float64) (*Solver, error) {
	if err := s.needRoomToSolve(); err != nil {
		return nil, err
	}
	in, proximity := s.instance, split.largest/float64(split.sweeps)
	penalty, err := chooseStep(penalty, math.Sqrt(in.Mu*in.L/(proximity*in.Gap)))
	if err != nil {
		return nil, err
	}
	solver := newSolver(s.problem, penalty, s.sweep(split, penalty))
	solver.Parameters = []Parameter{{"penalty", penalty}, {"sweeps", float64(split.sweeps)}}
	switch quadratic := s.problem.Quadratic(); {
	case split.sequential:
		solver.NoGuarantee = errors.New("only a rate of 1/t is proved for nodes that take turns")
	case split.newton && !quadratic:
		solver.NoGuarantee = errors.New("a Newton step is safe only near the optimum, so the theorem needs a quadratic")
	case !split.definite:
		solver.NoGuarantee = errors.New("negative weights make the splitting of I - W indefinite")
	default:
		solver.Guarantee = in.Lagrangian(penalty, proximity, split.sweeps == 1 || quadratic)
	}
	solver.refit = func(penalty float64) (*Solver, error) { return s.lagrangian(split, penalty) }
	solver.steps = predict.Grid(penalty, -6, 6, 2)
	return solver, nil
}

// A sweeper is a run of a splitting.
type sweeper struct {
	*Run
	splitting
	penalty  float64
	y, mixed state // mixed is AU
	sweep    int

	centre, gradient state // of the quadratic model
}

func (s *Setting) sweep(split splitting, penalty float64) recurrence {
	return func(p *problem.Problem) *Run {
		k := &sweeper{Run: newRun(p, s.operator.Order()), splitting: split, penalty: penalty}
		k.y, k.mixed = k.dual(-1, 1/penalty), k.dual(0, 1)
		solve, dualStep := byNode(k.solve), penalty
		sweep := func() { k.each(solve) }
		switch {
		case split.newton:
			k.centre, k.gradient, solve = k.temporary(), k.temporary(), byNode(k.solveModel)
		case split.sequential:
			sweep, dualStep = s.inTurn(k), 2*penalty
		}
		ascend := func(b *span) float64 {
			rows.Combine(k.y.at(b), 1, k.y.at(b), dualStep, k.mixed.at(b))
			return k.distance(b)
		}
		k.step = func() float64 {
			for k.sweep = 0; k.sweep < split.sweeps; k.sweep++ {
				sweep()
				if k.multiply(s.operator, k.mixed, k.theta); !split.newton {
					k.chargeSolve()
				}
			}
			if split.newton {
				k.chargeGradient()
				k.chargeSolve()
			}
			return k.each(ascend)
		}
		return k.Run
	}
}

// target sets v to row i of c·NU − Y, and returns c·D_ii.
func (k *sweeper) target(i int, v []float64) (shift float64) {
	shift = k.penalty * k.diagonal[k.node(i)]
	rows.Combine(v, k.penalty, k.mixed.row(i), 1, k.y.row(i))
	rows.Combine(v, shift, k.theta.row(i), -1, v)
	return shift
}

func (k *sweeper) solve(i int, v []float64) {
	k.oracles[i].Solve(k.theta.row(i), k.target(i, v), v)
}

func (k *sweeper) solveModel(i int, v []float64) {
	f, centre := k.oracles[i], k.centre.row(i)
	if k.sweep == 0 {
		copy(centre, k.theta.row(i))
		f.Gradient(k.gradient.row(i), centre)
		f.Expand(centre)
		f.NewtonSteps++
	}
	shift := k.target(i, v)
	rows.Combine(v, 1, v, -shift, centre)
	rows.Combine(v, 1, v, -1, k.gradient.row(i))
	f.HessianSolve(v, shift)
	rows.Combine(k.theta.row(i), 1, centre, 1, v)
}

// inTurn returns a sweep in the order of the nodes. Those that do not wait for
// each other could work at once, so its idealised cost is that of the longest chain that does.
func (s *Setting) inTurn(k *sweeper) func() {
	n := s.w.Nodes()
	rowOf, chain := make([]int, n), make([]int, n)
	for i := range n {
		rowOf[k.node(i)] = i
		neighbors, _ := s.w.Row(i)
		for _, neighbor := range neighbors {
			chain[i] = max(chain[i], chain[neighbor])
		}
		chain[i]++
	}
	waits, v := slices.Max(chain)-1, make([]float64, k.width)
	return func() {
		for node, i := range rowOf {
			floats.ScaleTo(v, -1, k.y.row(i))
			neighbors, weights := s.w.Row(node)
			for at, neighbor := range neighbors {
				rows.Combine(v, 1, v, 2*k.penalty*weights[at], k.theta.row(rowOf[neighbor]))
			}
			k.oracles[i].Solve(k.theta.row(i), k.penalty*k.diagonal[node], v)
		}
		k.chargeTraffic(waits, 0)
		k.cost.SolveRows += float64(waits * k.problem.MaxBlock())
	}
}
