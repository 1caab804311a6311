package finitesum

import (
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/internal/rowwise"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"gonum.org/v1/gonum/floats"
)

// SAGA starts the method of Defazio, Bach and Lacoste-Julien (NIPS 2014). The
// table a starts at loss′(0), and ḡ is the mean of a_j·x_j. With row j drawn and
// D = loss′(x_j·θ) − a_j,
//
//	θ ← θ − step·(D·x_j + ḡ + λθ),   then   a_j ← a_j + D.
func (s *Sum) SAGA(step float64, source *rand.Rand) algorithms.Method {
	return s.newTabled(step, step, rowwise.SlopesAtZero(s.p), s.atZero, source)
}

// SAG starts the method of Le Roux, Schmidt and Bach (NIPS 2012). It is SAGA
// with D/N in place of D in the step, and a table that starts at 0.
func (s *Sum) SAG(step float64, source *rand.Rand) algorithms.Method {
	return s.newTabled(step, step/s.Theory.Rows, memory.Make[float64](s.p.Rows()), nil, source)
}

// tabled is a gradient step that is corrected by a table of slopes.
type tabled struct {
	iterate
	step, rowStep float64
	table         []float64
}

func (s *Sum) newTabled(step, rowStep float64, table, mean []float64, source *rand.Rand) *tabled {
	return &tabled{s.newIterate(mean, s.uniform(source, table)), step, rowStep, table}
}

func (m *tabled) Advance(iterations int) { m.steps(iterations, true) }

func (m *tabled) steps(count int, store bool) {
	data, loss, toMean := m.p.Data, m.p.Loss, 0.0
	if store {
		toMean = 1 / m.Theory.Rows
	}
	for range count {
		j := m.queue.Next()
		columns, values := data.Row(j)
		slope := rowwise.Slope(loss, data.Labels[j], m.margin(columns, values))
		m.descend(m.step)
		m.add(columns, values, -m.rowStep, toMean, slope-m.table[j])
		if store {
			m.table[j] = slope
		}
	}
	m.gradients += count
}

// SVRG starts the loopless form of Johnson and Zhang's method (NIPS 2013). It
// steps as SAGA does but leaves the table alone, except that with probability
// 1/N it recomputes all of it, at the θ from before the step.
func (s *Sum) SVRG(step float64, source *rand.Rand) algorithms.Method {
	m := &svrg{tabled: s.newTabled(step, step, rowwise.SlopesAtZero(s.p), s.atZero, source), mean: make([]float64, s.p.Features())}
	coins := rand.New(rowwise.Split(source))
	m.wait = func() int { return rowwise.Wait(1/s.Theory.Rows, coins) }
	m.left = m.wait()
	return m
}

type svrg struct {
	*tabled
	wait    func() int
	left    int // steps before the one that refreshes
	mean    []float64
	margins [64]float64
}

func (m *svrg) Advance(iterations int) {
	for iterations > m.left {
		m.steps(m.left, false)
		snapshot := m.State()
		m.steps(1, false)
		m.refresh(snapshot)
		iterations, m.left = iterations-m.left-1, m.wait()
	}
	m.steps(iterations, false)
	m.left -= iterations
}

func (m *svrg) refresh(snapshot []float64) {
	data := m.p.Data
	clear(m.mean)
	for lo := 0; lo < data.Rows(); lo += len(m.margins) {
		hi := min(lo+len(m.margins), data.Rows())
		data.Dots(m.margins[:hi-lo], lo, snapshot)
		m.p.Loss.Slopes(m.table[lo:hi], data.Labels[lo:hi], m.margins[:hi-lo])
		data.Accumulate(m.mean, lo, m.table[lo:hi])
	}
	floats.Scale(1/m.Theory.Rows, m.mean)
	m.collapse()
	m.vectors.SetSecond(m.mean)
	m.gradients += data.Rows()
}
