package averaging

import (
	"context"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/random"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Moments predict the root-mean-square error of gossip whose edges act at random, without a run.
type Moments struct {
	Mean *matrix.W // E[W]
	// Up is the probability that an edge is up, if edges are independent.
	// It is 0 if the edges of a step share no node and average their ends.
	Up       float64
	Momentum Momentum // only where Up is 0
}

// ExactSeconds is a rough time for ExactCount to reach a step, from a model of the work.
func (m Moments) ExactSeconds(steps float64) float64 {
	n := float64(m.Mean.Nodes())
	each := n * (5*n + 0.5*float64(m.Mean.Graph().Edges()))
	if m.Momentum.Theta > 0 || m.Up > 0 {
		each *= 2.5
	}
	return steps * (each + 200) * 1e-9
}

// ExactCount follows the whole matrix E[xxᵀ], and returns the first step up to
// limit at which the error is at most eps, or +Inf. If Up is 0, a step has exactly one edge.
func (m Moments) ExactCount(ctx context.Context, start *Start, eps, limit float64) (float64, error) {
	s := m.newSecondMoment(start)
	for t := 1.0; t <= limit && ctx.Err() == nil; t++ {
		switch {
		case m.Up > 0:
			s.failLinks()
		case m.Momentum.Theta > 0:
			s.accelerate(m.Momentum)
		default:
			s.exchange()
		}
		trace := 0.0
		for k := range s.n {
			trace += s.xx[k*s.n+k]
		}
		if trace <= eps*eps {
			return t, nil
		}
		// Nothing damps what rounding leaves along the constants.
		if trace < 1e-3*s.centredAt {
			s.centredAt = trace
			s.center(s.xx, s.xy, s.yy)
		}
	}
	return math.Inf(1), ctx.Err()
}

// A secondMoment holds E[xxᵀ], and with momentum E[xyᵀ] and E[yyᵀ], in the order of the operator.
type secondMoment struct {
	n          int
	a          matrix.Operator
	edges      []noisyEdge
	xx, xy, yy []float64
	f, k       []float64 // scratch
	centredAt  float64
}

type noisyEdge struct {
	i, j     int
	variance float64 // what a step adds along the edge, for each unit of E(x_i − x_j)²
	added    float64
}

func (m Moments) newSecondMoment(start *Start) *secondMoment {
	n, a := m.Mean.Nodes(), m.Mean.Laplacian()
	s := &secondMoment{n: n, a: a, xx: make([]float64, n*n), f: make([]float64, n*n), k: make([]float64, n*n), centredAt: 1}
	x := dense.Of(n, start.Columns(), start.For(a).deviation)
	for i := range n {
		for j := range n {
			s.xx[i*n+j] = floats.Dot(x.Row(i), x.Row(j))
		}
	}
	if m.Momentum.Theta > 0 {
		s.xy, s.yy = slices.Clone(s.xx), slices.Clone(s.xx)
	}
	rowOf := make([]int, n)
	for row, node := range a.Order() {
		rowOf[node] = row
	}
	for node := range n {
		neighbors, weights := m.Mean.Row(node)
		for k, neighbor := range neighbors {
			variance := weights[k] / 2
			if m.Up > 0 {
				variance = weights[k] * weights[k] * (1 - m.Up) / m.Up
			}
			if node < int(neighbor) {
				s.edges = append(s.edges, noisyEdge{i: rowOf[node], j: rowOf[neighbor], variance: variance})
			}
		}
	}
	return s
}

func (s *secondMoment) measureNoise() {
	for k, e := range s.edges {
		s.edges[k].added = e.variance * (s.xx[e.i*s.n+e.i] + s.xx[e.j*s.n+e.j] - s.xx[e.i*s.n+e.j] - s.xx[e.j*s.n+e.i])
	}
}

func (s *secondMoment) addNoise(to []float64, scale float64) {
	for _, e := range s.edges {
		to[e.i*s.n+e.i] += scale * e.added
		to[e.j*s.n+e.j] += scale * e.added
		to[e.i*s.n+e.j] -= scale * e.added
		to[e.j*s.n+e.i] -= scale * e.added
	}
}

func (s *secondMoment) exchange() {
	s.measureNoise()
	s.a.Relax(s.f, s.xx, s.xx, matrix.Coefficients{Keep: 1, Step: 2})
	s.xx, s.f = s.f, s.xx
	dense.Of(s.n, s.n, s.xx).Symmetrize()
	s.addNoise(s.xx, 1)
}

func (s *secondMoment) failLinks() {
	s.measureNoise()
	round := matrix.Coefficients{Keep: 1, Step: 1}
	s.a.Relax(s.f, s.xx, s.xx, round)
	for i := range s.n {
		for j, value := range s.f[i*s.n:][:s.n] {
			s.k[j*s.n+i] = value
		}
	}
	s.a.Relax(s.xx, s.k, s.k, round)
	dense.Of(s.n, s.n, s.xx).Symmetrize()
	s.addNoise(s.xx, 1)
}

func (s *secondMoment) accelerate(m Momentum) {
	n, a, b := s.n, m.pull(), 1-m.pull()
	for i := range n {
		for j := range i + 1 {
			ij, ji := i*n+j, j*n+i
			xx, xy, yx, yy := s.xx[ij], s.xy[ij], s.xy[ji], s.yy[ij]
			s.xx[ij], s.yy[ij] = b*b*xx+a*b*(xy+yx)+a*a*yy, a*a*xx+a*b*(xy+yx)+b*b*yy
			s.xx[ji], s.yy[ji] = s.xx[ij], s.yy[ij]
			s.xy[ij], s.xy[ji] = a*b*(xx+yy)+b*b*xy+a*a*yx, a*b*(xx+yy)+b*b*yx+a*a*xy
		}
	}
	s.measureNoise()
	s.a.Relax(s.f, s.xx, s.xx, matrix.Coefficients{Step: -1})
	s.a.Relax(s.k, s.xy, s.xy, matrix.Coefficients{Step: -1})
	for i := range n {
		for j := range n {
			ij, ji := i*n+j, j*n+i
			s.xx[ij] -= s.f[ij] + s.f[ji]
			s.xy[ij] -= s.k[ij] + m.Gamma*s.f[ji]
			s.yy[ij] -= m.Gamma * (s.k[ij] + s.k[ji])
		}
	}
	s.addNoise(s.xx, 1)
	s.addNoise(s.xy, m.Gamma)
	s.addNoise(s.yy, m.Gamma*m.Gamma)
}

func (s *secondMoment) center(moments ...[]float64) {
	for _, moment := range moments {
		if moment == nil {
			continue
		}
		matrix.Center(moment, s.f[:s.n])
		for row := range slices.Chunk(moment, s.n) {
			matrix.Center(row, s.f[:1])
		}
	}
}

// ModalCount estimates the count at any size, given the spectrum of Mean. It
// follows the energy of each eigenvalue as if a step stirred all edges alike,
// which is exact where a symmetry makes them so.
func (m Moments) ModalCount(ctx context.Context, start *Start, s spectral.Spectrum, eps float64) (float64, error) {
	const modes = 24
	a := m.Mean.Laplacian()
	own := spectral.NewQuadrature(a, start.For(a).deviation)
	measure, err := own.Measure(ctx, modes)
	if err != nil {
		return 0, err
	}
	// Noise that enters along the edges has the spectral measure of random flows.
	noise, rng := make([]float64, a.Nodes()), random.New(0, "noise", 0)
	var weights, squares float64
	for row := range a.Nodes() {
		neighbors, shares := m.Mean.Row(row)
		for k, neighbor := range neighbors {
			flow := rng.NormFloat64() * shares[k]
			if m.Up == 0 {
				flow /= math.Sqrt(shares[k])
			}
			noise[row], noise[neighbor] = noise[row]+flow, noise[neighbor]-flow
			weights, squares = weights+shares[k], squares+shares[k]*shares[k]
		}
	}
	stirred, err := spectral.NewQuadrature(a, matrix.Pack(a, mat.NewDense(len(noise), 1, noise))).Measure(ctx, modes)
	if err != nil {
		return 0, err
	}
	lost := func(z float64) float64 { return z * (1 - z) }
	if m.Up > 0 {
		lost = func(z float64) float64 { return z * 2 * (1 - m.Up) / m.Up * squares / weights }
	}
	count := m.modalSystem(measure, stirred, lost).crossing(eps * eps)
	if m.Momentum.Theta > 0 {
		return count, nil
	}
	// So few modes can miss the slowest. The mean of the runs has them, and is never slower than the runs.
	slowest, err := own.GossipCount(ctx, s, eps)
	if math.IsInf(slowest, 1) {
		return count, err
	}
	return max(count, slowest), err
}

// A linearSystem starts in a state, and has its squared error in the sum of every third entry.
type linearSystem struct {
	step  dense.Matrix
	state []float64
}

// modalSystem gives each mode the entries E x², E xy and E y². The start fills the modes of own, and noise those of stirred.
func (m Moments) modalSystem(own, stirred spectral.Measure, noise func(z float64) float64) linearSystem {
	modes := slices.Concat(own, stirred)
	system := linearSystem{dense.New(3*len(modes), 3*len(modes)), make([]float64, 3*len(modes))}
	pull, gamma := m.Momentum.pull(), m.Momentum.Gamma
	product := func(u, v [2]float64) []float64 { return []float64{u[0] * v[0], u[0]*v[1] + u[1]*v[0], u[1] * v[1]} }
	for k, mode := range modes {
		pulled := [2]float64{1 - pull, pull}
		x := [2]float64{(1 - mode.Z) * pulled[0], (1 - mode.Z) * pulled[1]}
		y := [2]float64{pull - gamma*mode.Z*pulled[0], 1 - pull - gamma*mode.Z*pulled[1]}
		for r, row := range [][]float64{product(x, x), product(x, y), product(y, y)} {
			floats.Add(system.step.Row(3*k + r)[3*k:][:3], row)
			if k < len(own) {
				system.state[3*k+r] = mode.Weight
			}
			for j, target := range stirred {
				share := target.Weight * noise(mode.Z) * math.Pow(gamma, float64(r))
				floats.AddScaled(system.step.Row(3*(len(own)+j) + r)[3*k:][:3], share, product(pulled, pulled))
			}
		}
	}
	return system
}

// crossing returns the first step at which the squared error is at most the target, by squaring and bisection.
func (s linearSystem) crossing(target float64) float64 {
	advance := func(power dense.Matrix) (next []float64, reached bool) {
		next, squares := make([]float64, len(s.state)), 0.0
		for row := range next {
			if next[row] = floats.Dot(power.Row(row), s.state); row%3 == 0 {
				squares += next[row]
			}
		}
		return next, squares <= target
	}
	powers := []dense.Matrix{s.step}
	for last := s.step; ; powers = append(powers, last) {
		if _, reached := advance(last); reached {
			break
		} else if len(powers) > 62 {
			return math.Inf(1)
		}
		squared := dense.New(last.Rows, last.Cols)
		dense.AddProduct(squared, 1, last, last)
		last = squared
	}
	above := 0.0
	for level, power := range slices.Backward(powers) {
		if next, reached := advance(power); !reached {
			s.state, above = next, above+math.Ldexp(1, level)
		}
	}
	return above + 1
}
