// Package decentralized holds the deterministic methods that minimise a mean of
// functions over a network, and gradient descent on one machine to set beside them.
//
// A Setting joins a problem to a network. Each of its methods returns a Solver:
// an algorithm with its parameters fixed, which knows its order and its bound,
// predicts its own count, and starts runs for algorithms.Run. A step of 0 asks
// for the default from theory. Every method starts at 0, and its error is
// ‖Θ − Θ*‖/‖Θ*‖, where Θ has a row for each node and Θ* the optimum in every row.
// Below, A = I − W, and G(Θ) has the gradient of node i at its own row.
package decentralized

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/chebyshev"
	"github.com/gossipcalc/gossipcalc/internal/conjugate"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
)

// A Setting is a problem on a connected network that does not change. It is safe for concurrent use.
type Setting struct {
	problem   *problem.Problem
	w         *matrix.W
	operator  matrix.Operator
	instance  bounds.Instance
	maxMemory int64

	gradients []float64 // G*/R, as a state of the operator
	potential []float64 // A⁺G*/R
}

// NewSetting takes an interval that holds the non-zero eigenvalues of I − W;
// for a single node, any will do. Bounds are only as true as that interval.
func NewSetting(ctx context.Context, p *problem.Problem, w *matrix.W, spectrum chebyshev.Interval, maxMemory int64) (*Setting, error) {
	if p.Nodes() != w.Nodes() {
		return nil, errNodes(p, w.Nodes())
	}
	if _, err := chebyshev.NewInterval(spectrum.Lo, spectrum.Hi); err != nil {
		return nil, err
	}
	if err := checkMemory(p, 0, maxMemory); err != nil {
		return nil, err
	}
	s := &Setting{problem: p, w: w, operator: w.Laplacian(), instance: instanceOf(p), maxMemory: maxMemory}
	in := &s.instance
	in.Gap, in.Top = spectrum.Lo, spectrum.Hi
	s.gradients = matrix.Pack(s.operator, p.LocalGradients())
	floats.Scale(1/optimumNorm(p, p.Nodes()), s.gradients)
	means := make([]float64, p.Features())
	// Centring twice leaves nothing along the constants even when G* is itself rounding.
	matrix.Center(s.gradients, means)
	in.Disagreement = math.Sqrt(matrix.Center(s.gradients, means))

	in.Energy, s.potential = s.solvePotential(ctx, s.operator, spectrum)
	return s, ctx.Err()
}

// Energy returns ⟨G*, M⁺G*⟩/‖Θ*‖², or an upper limit, for an operator M with the
// order of W's own, such as its Chebyshev acceleration, and the given non-zero eigenvalues.
func (s *Setting) Energy(ctx context.Context, m matrix.Operator, spectrum chebyshev.Interval) float64 {
	energy, _ := s.solvePotential(ctx, m, spectrum)
	return energy
}

func (s *Setting) solvePotential(ctx context.Context, m matrix.Operator, spectrum chebyshev.Interval) (energy float64, potential []float64) {
	potential = slices.Clone(s.gradients)
	multiply := func(dst, v []float64) { applyLaplacian(m, dst, v) }
	if conjugate.New(len(potential)).Solve(ctx, potential, multiply, nil, 1e-9, conjugateSteps(spectrum.Hi/spectrum.Lo)) {
		return floats.Dot(s.gradients, potential), potential
	}
	return floats.Dot(s.gradients, s.gradients) / spectrum.Lo, potential
}

// conjugateSteps is more than conjugate gradients need for 12 digits at a condition number.
func conjugateSteps(kappa float64) int { return 100 + int(30*math.Sqrt(kappa)) }

func checkMemory(p *problem.Problem, solveBytes float64, maxMemory int64) error {
	const states = 20 // the blocks of a method, its scratch space and that of its local solves
	what := fmt.Sprintf("a method with %d features on each of %d nodes", p.Features(), p.Nodes())
	return memory.Check(maxMemory, what, solveBytes+8*states*float64(p.Nodes())*float64(p.Features()))
}

func (s *Setting) needRoomToSolve() error {
	return checkMemory(s.problem, s.problem.SolveBytes(), s.maxMemory)
}

// instanceOf fills in what does not depend on a network.
func instanceOf(p *problem.Problem) bounds.Instance {
	return bounds.Instance{Mu: p.Local.Mu, L: p.Local.L, GlobalMu: p.Global.Mu, GlobalL: p.Global.L, Drop: p.Drop / floats.Dot(p.Optimum, p.Optimum)}
}

// optimumNorm is the norm of so many rows of the optimum.
func optimumNorm(p *problem.Problem, height int) float64 {
	return math.Sqrt(float64(height)) * floats.Norm(p.Optimum, 2)
}

// Problem returns what the nodes minimise.
func (s *Setting) Problem() *problem.Problem { return s.problem }

// W returns the gossip matrix.
func (s *Setting) W() *matrix.W { return s.w }

// Instance returns the numbers that the setting's bounds are made of.
func (s *Setting) Instance() bounds.Instance { return s.instance }

func applyLaplacian(a matrix.Operator, dst, x []float64) {
	a.Relax(dst, x, x, matrix.Coefficients{Step: -1})
}

func applyGossip(a matrix.Operator, dst, x []float64) {
	a.Relax(dst, x, x, matrix.Coefficients{Keep: 1, Step: 1})
}

// needContraction returns why plain gossip does not converge with this W, or nil if it does.
func (s *Setting) needContraction() error {
	if s.instance.Top < 2 {
		return nil
	}
	return fmt.Errorf("it needs lambda_min above -1, and this W has %.6g; lazy weights meet that", 1-s.instance.Top)
}

// needNoExpansion is needContraction for methods that allow the eigenvalue −1.
func (s *Setting) needNoExpansion() error {
	if s.instance.Top <= 2+1e-12 {
		return nil
	}
	return fmt.Errorf("it needs lambda_min of at least -1, and this W has %.6g", 1-s.instance.Top)
}

// chooseStep returns the step, or the default in place of 0.
func chooseStep(step, byDefault float64) (float64, error) {
	switch {
	case step == 0:
		return byDefault, nil
	case step > 0 && step < math.Inf(1):
		return step, nil
	}
	return 0, fmt.Errorf("a step must be positive and finite, not %g", step)
}

var errNoTheorem = errors.New("the theorem holds only at the default step")

func errNodes(p *problem.Problem, nodes int) error {
	return fmt.Errorf("the problem is split over %d nodes, but the network has %d", p.Nodes(), nodes)
}
