package networksum

import (
	"math"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/matrix"
)

// Synchronous sets up the synchronous form of ADFS. Its gossip is
//
//	D = MΘ/hi,   Θ ← Θ − D,   V ← V − (Gossip/Rho)·D,
//
// where M is I − W for a degree of 1, and otherwise its Chebyshev acceleration.
func (s *Sum) Synchronous(degree int) *Lockstep {
	l := s.newLockstep(degree, math.Sqrt)
	l.guarantee = func(energy float64) bounds.MeanSquare { return s.Theory.ADFS(l.Rho, energy) }
	l.start = func(source *rand.Rand) algorithms.Method {
		m := &synchronous{dual: s.newDual(l.Rho, l.shares), difference: memory.Make[float64](s.p.Nodes() * s.p.Features())}
		m.turns, m.absorb = l.newTurns(m.localSteps, source, m.leaves, m.shares), m.absorbDifference
		return m
	}
	return l
}

type synchronous struct {
	*dual
	*turns
	difference []float64
	absorb     func(lo, hi int)
}

func (m *synchronous) Advance(iterations int) {
	for iterations > 0 {
		taken := m.take(iterations)
		for range max(taken, 1) {
			m.scale *= m.shrink
			iterations--
		}
		if m.rescale(); taken == 0 {
			theta := m.State()
			m.operator.Relax(m.difference, theta, theta, matrix.Coefficients{Step: -1 / m.form.Spectrum.Hi})
			m.eachCentre(m.absorb)
		}
	}
}

func (m *synchronous) localSteps(g *group) {
	scale := m.scale
	for range m.stretch {
		scale *= m.shrink
		for position := g.lo; position < g.hi; position++ {
			m.begin(&g.locals, position, g.queue.Next(), scale)
		}
		m.finish(&g.locals)
	}
}

func (m *synchronous) absorbDifference(lo, hi int) {
	factors := change(m.scale, -1, -m.form.Gossip/m.form.Rho)
	for position := lo; position < hi; position++ {
		m.centre(position).Add(nil, m.row(m.difference, position), factors)
	}
}
