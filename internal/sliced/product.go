package sliced

import (
	"sync"

	"github.com/gossipcalc/gossipcalc/internal/kernel"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// Work is counted in stored entries, and a row as rowWork of them.
const (
	rowWork   = 2
	pieceWork = 1 << 10 // the least that is ever cut off
	chunkWork = 1 << 13 // times columns: the least that is worth another thread
	maxChunks = 256
)

func (m *Matrix) cut() {
	m.cuts = []int{0}
	work := 0
	for s := 1; s < len(m.stored.Starts); s++ {
		work += m.stored.Starts[s] - m.stored.Starts[s-1] + rowWork*kernel.Lanes
		if work >= pieceWork || s == len(m.stored.Starts)-1 {
			m.cuts, work = append(m.cuts, min(m.stored.Rows, s*kernel.Lanes)), 0
		}
	}
}

// Chunks returns into how many ranges of rows a product with this many columns is cut.
func (m *Matrix) Chunks(columns int) int {
	work := (len(m.stored.Columns) + rowWork*m.stored.Rows) * (columns + 1) / 2
	chunks := work / chunkWork
	if chunks > 8 {
		chunks = 8 + chunks/8 // taking a chunk has a cost, too
	}
	return max(1, min(chunks&^1, len(m.cuts)-1, maxChunks))
}

// Chunk returns the rows of one of so many chunks.
func (m *Matrix) Chunk(chunk, chunks int) (lo, hi int) {
	pieces := len(m.cuts) - 1
	return m.cuts[chunk*pieces/chunks], m.cuts[(chunk+1)*pieces/chunks]
}

// EachChunk runs body on the rows of every chunk. A thread gets the rows that it has in a product, which are in its cache.
func (m *Matrix) EachChunk(columns int, body func(lo, hi int)) {
	chunks := m.Chunks(columns)
	parallel.For(chunks, func(chunk int) { body(m.Chunk(chunk, chunks)) })
}

// product holds the arguments of a parallel Relax, so that starting one allocates nothing.
type product struct {
	busy         sync.Mutex
	dst, x, prev []float64
	coefficients kernel.Coefficients
	sums         []kernel.Sums
	body         func(chunk int)
}

func (p *product) prepare(m *Matrix) {
	p.sums = make([]kernel.Sums, min(len(m.cuts), maxChunks))
	p.body = func(chunk int) {
		lo, hi := m.Chunk(chunk, len(p.sums))
		p.sums[chunk] = m.stored.Relax(p.dst, p.x, p.prev, lo, hi, p.coefficients)
	}
}

// Relax is kernel.Sliced.Relax for all rows.
func (m *Matrix) Relax(dst, x, prev []float64, c kernel.Coefficients) (sums kernel.Sums) {
	chunks, p := m.Chunks(len(x)/m.stored.Rows), &m.product
	if chunks == 1 || !p.busy.TryLock() {
		for chunk := range chunks {
			lo, hi := m.Chunk(chunk, chunks)
			sums = sums.Plus(m.stored.Relax(dst, x, prev, lo, hi, c))
		}
		return sums
	}
	defer p.busy.Unlock()
	m.stored.Relax(dst, x, prev, 0, 0, c) // a wrong shape panics here, on the caller's goroutine
	p.dst, p.x, p.prev, p.coefficients, p.sums = dst, x, prev, c, p.sums[:chunks]
	parallel.For(chunks, p.body)
	p.dst, p.x, p.prev = nil, nil, nil
	for _, part := range p.sums {
		sums = sums.Plus(part)
	}
	return sums
}
