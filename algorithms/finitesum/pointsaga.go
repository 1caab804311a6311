package finitesum

import (
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/internal/rowwise"
)

// PointSAGA starts Defazio's method (NIPS 2016), which is SAGA with a proximal
// step. With row j drawn, it solves for the new θ and a in
//
//	θ′ = θ − step·((a − a_j)·x_j + ḡ + λθ′),   a = loss′(x_j·θ′),
//
// and then stores a as a_j.
func (s *Sum) PointSAGA(step float64, source *rand.Rand) algorithms.Method {
	table := rowwise.SlopesAtZero(s.p)
	queue := s.uniform(source, table, s.p.SquaredNorms)
	return &pointSAGA{s.newIterate(s.atZero, queue), step / (1 + step*s.p.Lambda), table}
}

type pointSAGA struct {
	iterate
	step  float64 // with the implicit regulariser divided out
	table []float64
}

func (m *pointSAGA) Advance(iterations int) {
	data, toMean := m.p.Data, 1/m.Theory.Rows
	for range iterations {
		j := m.queue.Next()
		columns, values := data.Row(j)
		m.descend(m.step)
		margin, reach := m.margin(columns, values), m.step*m.p.SquaredNorms[j]
		slope := rowwise.Prox{Label: data.Labels[j], Alpha: 1, Beta: reach, Z: margin + reach*m.table[j]}.Solve(m.p.Loss, margin)
		m.add(columns, values, -m.step, toMean, slope-m.table[j])
		m.table[j] = slope
	}
	m.gradients += iterations
}
