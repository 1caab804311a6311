package decentralized

import (
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// A state has one row for each node, in the order of the network's operator.
type state struct {
	values []float64
	width  int
}

func (s state) row(i int) []float64 { return s.values[i*s.width : (i+1)*s.width] }

func (s state) at(b *span) []float64 { return s.values[b.lo*s.width : b.hi*s.width] }

// A span is the rows lo to hi−1 of every state: so few that they stay in the
// cache through all the lines of a recurrence.
type span struct {
	lo, hi  int
	scratch []float64 // as long as the rows
	sum     float64
	_       [80]byte // clear of the next thread's cache line
}

// An update changes a span, and may return a term of a sum.
type update func(b *span) float64

// A crew visits all rows on all cores. Each worker takes a fixed range of them,
// so that sums do not depend on the number of threads.
type crew struct {
	spanRows int
	workers  []span
	visit    update
	body     func(worker int)
}

func newCrew(height, width, entriesOfNode int) *crew {
	const (
		workerEntries, maxWorkers = 1 << 13, 128
		spanWidth, spanEntries    = 1 << 9, 1 << 14
	)
	workers := 1
	if height >= problem.FewNodes {
		workers = max(1, min(height*(4*width+entriesOfNode)/workerEntries, height, maxWorkers)&^1)
	}
	c := &crew{spanRows: max(1, min(height, spanWidth/width, spanEntries/(entriesOfNode+1))), workers: make([]span, workers)}
	for k := range c.workers {
		c.workers[k].scratch = make([]float64, c.spanRows*width+8)
	}
	c.body = func(k int) {
		b, end := &c.workers[k], (k+1)*height/workers
		for b.sum, b.lo = 0, k*height/workers; b.lo < end; b.lo = b.hi {
			b.hi = min(b.lo+c.spanRows, end)
			b.scratch = b.scratch[:(b.hi-b.lo)*width]
			b.sum += c.visit(b)
		}
	}
	return c
}

// each visits every row, and returns the sum of the results.
func (c *crew) each(visit update) (sum float64) {
	c.visit = visit
	parallel.For(len(c.workers), c.body)
	for k := range c.workers {
		sum += c.workers[k].sum
	}
	return sum
}

// byNode returns the update that visits a span's rows one by one, with scratch space for a row.
func byNode(visit func(i int, scratch []float64)) update {
	return func(b *span) float64 {
		scratch := b.scratch[:len(b.scratch)/(b.hi-b.lo)]
		for i := b.lo; i < b.hi; i++ {
			visit(i, scratch)
		}
		return 0
	}
}
