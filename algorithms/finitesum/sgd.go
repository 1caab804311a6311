package finitesum

import (
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/internal/rowwise"
)

// SGD starts stochastic gradient descent. With row j drawn in step t = 0, 1, …,
//
//	θ ← θ − 2/(μ(t + offset)) · (loss′(x_j·θ)·x_j + λθ).
func (s *Sum) SGD(offset float64, source *rand.Rand) algorithms.Method {
	return &sgd{s.newIterate(nil, s.uniform(source)), offset}
}

type sgd struct {
	iterate
	offset float64
}

func (m *sgd) Advance(iterations int) {
	for range iterations {
		j := m.queue.Next()
		columns, values := m.p.Data.Row(j)
		slope := rowwise.Slope(m.p.Loss, m.p.Data.Labels[j], m.margin(columns, values))
		step := 2 / (m.Theory.Mu * (float64(m.gradients) + m.offset))
		m.descend(step)
		m.add(columns, values, -step, 0, slope)
		m.gradients++
	}
}
