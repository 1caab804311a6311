// Package sliced lays a Laplacian out for fast products, and multiplies on all cores.
package sliced

import (
	"cmp"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/kernel"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// Rows are the off-diagonal weights of a matrix in compressed sparse rows.
type Rows struct {
	Offsets, Columns []int32
	Weights          []float64
}

func (r Rows) length(row int32) int { return int(r.Offsets[row+1] - r.Offsets[row]) }

func (r Rows) prefetch(row int32) {
	if first, end := r.Offsets[row], r.Offsets[row+1]; first < end {
		kernel.Prefetch(&r.Columns[first])
		kernel.Prefetch(&r.Weights[first])
		kernel.Prefetch(&r.Weights[end-1])
	}
}

// A Matrix is a Laplacian whose nodes are renumbered for locality. It is safe for concurrent use.
type Matrix struct {
	stored  kernel.Sliced
	order   []int32
	row     []int32
	entries int
	cuts    []int // pieces of about equal work begin at these rows
	product product
}

// Nodes returns the order of the matrix.
func (m *Matrix) Nodes() int { return m.stored.Rows }

// Entries returns the number of off-diagonal entries, not counting padding.
func (m *Matrix) Entries() int { return m.entries }

// Order returns the node of each row.
func (m *Matrix) Order() []int32 { return m.order }

// Row returns the row of a node.
func (m *Matrix) Row(node int32) int32 { return m.row[node] }

// Stored returns the entries, for work on some of the rows.
func (m *Matrix) Stored() *kernel.Sliced { return &m.stored }

// Rows are sorted by length within windows this long: long enough to leave
// little padding, and short enough to keep neighbours close.
const window = 512

// New lays out the rows. nearby lists the nodes so that neighbours are close together.
func New(rows Rows, nearby []int32) *Matrix {
	n := len(nearby)
	m := &Matrix{order: orderByLength(rows, nearby), row: memory.Make[int32](n), entries: len(rows.Columns)}
	starts := make([]int, 1, n/kernel.Lanes+2)
	for first := 0; first < n; first += kernel.Lanes {
		longest := 0
		for lane, node := range m.order[first:min(n, first+kernel.Lanes)] {
			m.row[node], longest = int32(first+lane), max(longest, rows.length(node))
		}
		starts = append(starts, starts[len(starts)-1]+longest*kernel.Lanes)
	}
	m.stored = kernel.NewSliced(n, starts)
	m.cut()
	s, chunks := &m.stored, m.Chunks(1)
	parallel.For(chunks, func(chunk int) {
		for row, hi := m.Chunk(chunk, chunks); row < hi; row++ {
			if row+16 < n {
				kernel.Prefetch(&rows.Offsets[m.order[row+16]])
				rows.prefetch(m.order[row+8])
			}
			at, end := s.Span(row)
			for k := rows.Offsets[m.order[row]]; k < rows.Offsets[m.order[row]+1]; k++ {
				s.Columns[at], s.Weights[at] = m.row[rows.Columns[k]], rows.Weights[k]
				at += kernel.Lanes
			}
			for ; at < end; at += kernel.Lanes {
				s.Columns[at] = int32(row)
			}
		}
	})
	m.product.prepare(m)
	return m
}

// orderByLength puts rows of like length side by side. Hubs all come first, since
// each would otherwise pad a slice of short rows to its own length.
func orderByLength(rows Rows, nearby []int32) []int32 {
	longestPlain := 32 + 4*len(rows.Columns)/len(nearby)
	plain := memory.Make[int32](len(nearby))[:0]
	order := memory.Make[int32](len(nearby))[:0]
	for _, node := range nearby {
		if rows.length(node) > longestPlain {
			order = append(order, node)
		} else {
			plain = append(plain, node)
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(rows.length(b), rows.length(a)) })
	sorted := order[len(order):len(nearby)]
	parallel.Ranges(len(plain), 16*window, func(lo, hi int) {
		next := make([]int, longestPlain+1)
		for ; lo < hi; lo += window {
			nodes := plain[lo:min(hi, lo+window)]
			clear(next)
			for _, node := range nodes {
				next[rows.length(node)]++
			}
			for length, at := longestPlain, lo; length >= 0; length-- {
				next[length], at = at, at+next[length]
			}
			for _, node := range nodes {
				sorted[next[rows.length(node)]] = node
				next[rows.length(node)]++
			}
		}
	})
	return order[:len(nearby)]
}
