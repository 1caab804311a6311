package matrix

import (
	"math"
	"slices"
	"sync"

	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/topologies"
	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
)

// A General matrix P need not be symmetric. Its rows sum to 1, or its columns
// do, or both. In a round x ← Px, node i hears node j if P_ij is not 0.
//
// It is the Operator of I − P, with states in the order of the nodes; only
// methods made for directed networks may use it so. It never changes, and is safe for concurrent use.
type General struct {
	offsets, columns []int32 // of the entries off the diagonal
	weights          []float64
	diagonal         []float64
	rowSums, colSums bool      // whether they are all 1
	balance          []float64 // the stationary distribution, if the chain is known to be reversible

	products sync.Pool
}

// newGeneral completes the diagonal of a matrix whose rows sum to 1.
func newGeneral(offsets, columns []int32, weights []float64) *General {
	p := &General{offsets: offsets, columns: columns, weights: weights, rowSums: true, colSums: true}
	p.diagonal = memory.Make[float64](p.Nodes())
	inflow := memory.Make[float64](p.Nodes())
	for k, column := range columns {
		inflow[column] += weights[k]
	}
	for row := range p.diagonal {
		outflow := floats.SumCompensated(weights[offsets[row]:offsets[row+1]])
		if math.Abs(1-outflow) > 0x1p-51 {
			p.diagonal[row] = 1 - outflow
		}
		p.colSums = p.colSums && math.Abs(inflow[row]-outflow) <= roundingSlack
	}
	return p
}

// walk returns the chain that leaves a node along each arc in proportion to its
// weight, over the largest, and stays in proportion to loop. Then all moves are scaled by pace.
func walk(g *topologies.Graph, loop, pace float64) *General {
	offsets, neighbors, conductances := g.Adjacency()
	weights, degrees := memory.Make[float64](len(neighbors)), make([]float64, g.Nodes())
	for k := range weights {
		weights[k] = 1
	}
	if len(conductances) > 0 {
		floats.ScaleTo(weights, 1/slices.Max(conductances), conductances)
	}
	for node := range degrees {
		row := weights[offsets[node]:offsets[node+1]]
		if degrees[node] = loop + floats.SumCompensated(row); len(row) == 0 {
			degrees[node] = 1
		}
		floats.Scale(pace/degrees[node], row)
	}
	p := newGeneral(offsets, neighbors, weights)
	if !g.Directed() {
		floats.Scale(1/floats.Sum(degrees), degrees)
		p.balance = degrees
	}
	return p
}

// NewWalk returns the random walk on a graph: row i spreads over the nodes that
// i sends to, in proportion to the weights of the edges. A node without any stays put.
func NewWalk(g *topologies.Graph) *General { return walk(g, 0, 1) }

// NewLazyWalk returns the walk that stays put half of the time.
func NewLazyWalk(g *topologies.Graph) *General { return walk(g, 0, 0.5) }

// NewPush returns the matrix in which each node splits what it holds equally between
// itself and the nodes that it sends to, so that columns sum to 1. In a weighted graph the
// shares follow the weights, and the node's own is that of the heaviest edge of the graph.
func NewPush(g *topologies.Graph) *General { return walk(g, 1, 1).T() }

// FromShares returns the matrix in which the head of each edge of a weighted
// graph takes that share of the tail's value, and keeps the rest of its own.
func FromShares(g *topologies.Graph) *General {
	offsets, neighbors, weights := g.Adjacency()
	if g.Directed() {
		offsets, neighbors, weights = transpose(offsets, neighbors, weights)
	}
	return newGeneral(offsets, neighbors, weights)
}

// General returns W as the Markov chain that it is if no entry is negative.
func (w *W) General() *General {
	offsets, neighbors, _ := w.graph.Adjacency()
	p := newGeneral(offsets, neighbors, w.weights)
	p.colSums, p.balance = true, slices.Repeat([]float64{1 / float64(w.Nodes())}, w.Nodes())
	return p
}

// T returns the transpose.
func (p *General) T() *General {
	t := &General{diagonal: p.diagonal, rowSums: p.colSums, colSums: p.rowSums, balance: p.balance}
	t.offsets, t.columns, t.weights = transpose(p.offsets, p.columns, p.weights)
	return t
}

func transpose(offsets, columns []int32, weights []float64) (starts, rows []int32, values []float64) {
	starts, rows, values = memory.Make[int32](len(offsets)), memory.Make[int32](len(columns)), memory.Make[float64](len(columns))
	for _, column := range columns {
		starts[column+1]++
	}
	for k := 1; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	next := slices.Clone(starts)
	for row := range int32(len(offsets) - 1) {
		for k := offsets[row]; k < offsets[row+1]; k++ {
			rows[next[columns[k]]], values[next[columns[k]]] = row, weights[k]
			next[columns[k]]++
		}
	}
	return starts, rows, values
}

// Nodes returns the order of the matrix.
func (p *General) Nodes() int { return len(p.offsets) - 1 }

// Row returns the entries of a row off the diagonal, by increasing column. The caller must not modify them.
func (p *General) Row(row int) (columns []int32, weights []float64) {
	lo, hi := p.offsets[row], p.offsets[row+1]
	return p.columns[lo:hi], p.weights[lo:hi]
}

// Diagonal returns the weight that a node keeps for itself.
func (p *General) Diagonal(node int) float64 { return p.diagonal[node] }

// RowStochastic reports whether rows sum to 1, so that nodes that agree stay so.
func (p *General) RowStochastic() bool { return p.rowSums }

// ColumnStochastic reports whether columns sum to 1, so that the total is kept.
func (p *General) ColumnStochastic() bool { return p.colSums }

// NonNegative reports whether no entry is negative.
func (p *General) NonNegative() bool {
	return slices.Min(p.diagonal) >= 0 && (len(p.weights) == 0 || slices.Min(p.weights) >= 0)
}

// Balance returns the stationary distribution of a chain that is reversible by
// its construction, and otherwise nil. The caller must not modify it.
func (p *General) Balance() []float64 { return p.balance }

// graph builds the directed graph with an arc from j to i wherever node i hears node j.
func (p *General) graph(name func(int) string) (*topologies.Graph, error) {
	list := topologies.EdgeList{Nodes: p.Nodes(), Directed: true, Name: name, Ends: make([]int32, 0, 2*len(p.columns))}
	for row := range p.Nodes() {
		columns, _ := p.Row(row)
		for _, column := range columns {
			list.Add(int(column), row)
		}
	}
	return list.Graph()
}

// CSR returns a copy with sorted rows and a stored diagonal.
func (p *General) CSR() *sparse.CSR { return compressed(p, len(p.weights)) }

// compressed copies a matrix that has so many entries off its diagonal.
func compressed(m interface {
	Nodes() int
	Row(int) ([]int32, []float64)
	Diagonal(int) float64
}, entries int) *sparse.CSR {
	n := m.Nodes()
	offsets := make([]int, 1, n+1)
	columns, values := make([]int, 0, entries+n), make([]float64, 0, entries+n)
	for node := range n {
		neighbors, weights := m.Row(node)
		for _, neighbor := range neighbors {
			columns = append(columns, int(neighbor))
		}
		before, _ := slices.BinarySearch(neighbors, int32(node))
		columns = slices.Insert(columns, offsets[node]+before, node)
		values = slices.Insert(append(values, weights...), offsets[node]+before, m.Diagonal(node))
		offsets = append(offsets, len(columns))
	}
	return sparse.NewCSR(n, n, offsets, columns, values)
}

// Order implements Operator.
func (p *General) Order() []int32 { return nil }

// Traffic returns one round, with a message for each entry off the diagonal.
func (p *General) Traffic() (rounds, messages int) { return 1, len(p.columns) }

// Multiply sets dst to Px. Where nothing is negative, even the smallest entries keep their digits.
func (p *General) Multiply(dst, x []float64) { p.run(dst, x, nil, Coefficients{}) }

// Relax implements Operator.
func (p *General) Relax(dst, x, prev []float64, c Coefficients) Sums { return p.run(dst, x, prev, c) }

// A generalProduct holds the arguments of a parallel product, so that starting one allocates nothing.
type generalProduct struct {
	*General
	dst, x, prev []float64 // prev is nil for Multiply
	c            Coefficients
	sums         []Sums
	body         func(chunk int)
}

func (p *General) run(dst, x, prev []float64, c Coefficients) (total Sums) {
	const chunkWork, maxChunks = 1 << 13, 64
	job, _ := p.products.Get().(*generalProduct)
	if job == nil {
		job = &generalProduct{General: p, sums: make([]Sums, maxChunks)}
		job.body = job.chunk
	}
	chunks := max(1, min(maxChunks, len(x)/p.Nodes()*(len(p.columns)+2*p.Nodes())/chunkWork)&^1)
	job.dst, job.x, job.prev, job.c, job.sums = dst, x, prev, c, job.sums[:chunks]
	parallel.For(chunks, job.body)
	for _, part := range job.sums {
		total = total.Plus(part)
	}
	job.dst, job.x, job.prev = nil, nil, nil
	p.products.Put(job)
	return total
}

func (j *generalProduct) chunk(chunk int) {
	lo, hi := chunk*j.Nodes()/len(j.sums), (chunk+1)*j.Nodes()/len(j.sums)
	if j.prev == nil {
		j.multiply(j.dst, j.x, lo, hi)
	} else {
		j.sums[chunk] = j.relax(j.dst, j.x, j.prev, j.c, lo, hi)
	}
}

func (p *General) multiply(dst, x []float64, lo, hi int) {
	width := len(x) / p.Nodes()
	if width == 1 {
		columns, weights, k := p.columns, p.weights[:len(p.columns)], int(p.offsets[lo])
		for row, end := range p.offsets[lo+1 : hi+1] {
			sum := p.diagonal[lo+row] * x[lo+row]
			for ; k < int(end); k++ {
				sum += weights[k] * x[columns[k]]
			}
			dst[lo+row] = sum
		}
		return
	}
	for row := lo; row < hi; row++ {
		columns, weights := p.Row(row)
		at, end, own := row*width, (row+1)*width, p.diagonal[row]
		for ; at+2 <= end; at += 2 {
			first, second, from := own*x[at], own*x[at+1], x[at-row*width:]
			for k, column := range columns {
				pair := (*[2]float64)(from[int(column)*width:])
				first, second = first+weights[k]*pair[0], second+weights[k]*pair[1]
			}
			dst[at], dst[at+1] = first, second
		}
		if at < end {
			sum, from := own*x[at], x[width-1:]
			for k, column := range columns {
				sum += weights[k] * from[int(column)*width]
			}
			dst[at] = sum
		}
	}
}

func (p *General) relax(dst, x, prev []float64, c Coefficients, lo, hi int) (sums Sums) {
	width := len(x) / p.Nodes()
	for row := lo; row < hi; row++ {
		columns, weights := p.Row(row)
		shortfall := 0.0
		if !p.rowSums {
			shortfall = 1 - p.diagonal[row] - floats.Sum(weights)
		}
		for offset := range width {
			at, from := row*width+offset, x[offset:]
			own := x[at]
			product := shortfall * own
			for k, column := range columns {
				product += weights[k] * (own - from[int(column)*width])
			}
			dst[at] = update(c, own, prev[at], product)
			include(&sums, own, dst[at])
		}
	}
	return sums
}

func update(c Coefficients, x, prev, product float64) float64 {
	return c.Keep*x + (c.Momentum*(x-prev) - c.Step*product)
}

func include(s *Sums, x, dst float64) {
	s.Squares += dst * dst
	s.Dot += x * dst
	s.Total += dst
}
