package averaging

import (
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/predict"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// PushSum averages on a directed network. Nodes push a sum s and a weight w,
// which starts at 1, through a matrix C whose columns sum to 1:
//
//	s ← Cs,   w ← Cw,   x = s/w.
//
// See Kempe, Dobra and Gehrke, FOCS 2003. It implements algorithms.Method.
type PushSum struct {
	c          *matrix.General
	start      *Start
	held, next []float64 // each row is s, then w
	x          []float64
	rounds     int
}

// NewPushSum starts the method. C is non-negative, and its graph strongly connected.
func NewPushSum(c *matrix.General, start *Start) *PushSum {
	width := start.Columns() + 1
	p := &PushSum{c: c, start: start, held: memory.Make[float64](c.Nodes() * width), next: memory.Make[float64](c.Nodes() * width), x: start.byNode()}
	for node := range c.Nodes() {
		copy(p.held[node*width:], p.x[node*(width-1):][:width-1])
		p.held[(node+1)*width-1] = 1
	}
	return p
}

// Advance implements algorithms.Method.
func (p *PushSum) Advance(iterations int) {
	for range iterations {
		p.c.Multiply(p.next, p.held)
		p.held, p.next, p.rounds = p.next, p.held, p.rounds+1
	}
}

// Error implements algorithms.Method.
func (p *PushSum) Error() float64 {
	columns, squares := p.start.Columns(), 0.0
	for held, x := p.held, p.x; len(x) > 0; held, x = held[columns+1:], x[columns:] {
		for c, sum := range held[:columns] {
			x[c] = sum / held[columns]
			squares += x[c] * x[c]
		}
	}
	return math.Sqrt(squares)
}

// Cost implements algorithms.Method. The weight travels in the same message as the sum.
func (p *PushSum) Cost() algorithms.Cost { return traffic(p.c, p.rounds) }

// State implements algorithms.Method.
func (p *PushSum) State() []float64 {
	p.Error()
	return p.x
}

// Values returns each node's estimate, in the order and the units of the start.
func (p *PushSum) Values() *mat.Dense { return p.start.valuesByNode(p.State()) }

// PushSumModel is push-sum with the weights at their limit, where it is one
// linear map on the error. So is gossip with a doubly stochastic C.
func PushSumModel(c *matrix.General, stationary []float64, start *Start) predict.Stationary {
	m := &pushModel{c: c, sums: start.byNode(), limit: stationary, totals: make([]float64, start.Columns())}
	m.next = make([]float64, len(m.sums))
	return m
}

type pushModel struct {
	c                 *matrix.General
	sums, next, limit []float64
	totals            []float64
}

func (m *pushModel) Advance(iterations int) {
	for range iterations {
		m.c.Multiply(m.next, m.sums)
		m.sums, m.next = m.next, m.sums
	}
}

// Error is capped at 1. Where the limit of a weight is tiny it starts far higher, which is no sign of divergence.
func (m *pushModel) Error() float64 {
	m.Save(m.next)
	return min(1, math.Sqrt(floats.Dot(m.next, m.next)))
}

func (m *pushModel) Size() (length, observed int) { return len(m.sums), len(m.sums) }

func (m *pushModel) Save(vector []float64) {
	columns, nodes := len(m.totals), float64(len(m.limit))
	for node, share := range m.limit {
		for at := node * columns; at < (node+1)*columns; at++ {
			vector[at] = m.sums[at] / (nodes * share)
		}
	}
}

// Load leaves out any total that rounding has put in, since no round would damp it.
func (m *pushModel) Load(vector []float64) {
	columns, nodes := len(m.totals), float64(len(m.limit))
	clear(m.totals)
	for node, share := range m.limit {
		floats.AddScaled(m.totals, share, vector[node*columns:][:columns])
	}
	for node, share := range m.limit {
		for c, total := range m.totals {
			m.sums[node*columns+c] = nodes * share * (vector[node*columns+c] - total)
		}
	}
}
