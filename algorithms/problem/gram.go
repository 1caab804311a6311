package problem

import (
	"math"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

// A gram is the workspace for sums of xxᵀ over one set of rows.
type gram struct {
	data    *Data
	weights []float64
	parts   []gramPart
	body    func(part int)
}

// A gramPart is one thread's share of the rows.
type gramPart struct{ sum, transposed dense.Matrix }

const (
	gramTileRows = 128
	// Wider dense rows repay being transposed for a blocked product.
	directGramFeatures = 200
)

// sum sets the lower triangle of h to scale·Σ weight_j·x_jx_jᵀ.
func (g *gram) sum(h dense.Matrix, data *Data, scale float64, weights []float64) {
	if g.parts == nil {
		g.layOut(data)
	}
	g.weights, g.parts[0].sum = weights, h
	parallel.For(len(g.parts), g.body)
	for _, part := range g.parts[1:] {
		floats.Add(h.Data, part.sum.Data)
	}
	floats.Scale(scale, h.Data)
}

func (g *gram) layOut(data *Data) {
	const maxParts = 16
	d, work := data.Features, data.work()
	// The parts' sums together stay well below the work.
	g.data, g.body, g.parts = data, g.sumPart, make([]gramPart, max(1, min(work/max(2*pieceEntries, 16*d*d), maxParts)&^1))
	for k := range g.parts {
		if k > 0 {
			g.parts[k].sum = dense.New(d, d)
		}
		if !data.Sparse() && d > directGramFeatures {
			g.parts[k].transposed = dense.New(d, gramTileRows+1) // an odd stride spreads over the cache
		}
	}
}

func (g *gram) sumPart(index int) {
	data, part := g.data, g.parts[index]
	first, end := index*data.Rows()/len(g.parts), (index+1)*data.Rows()/len(g.parts)
	clear(part.sum.Data)
	for lo := first; lo < end; lo += gramTileRows {
		switch weights := g.weights[lo:min(lo+gramTileRows, end)]; {
		case data.Sparse():
			part.addSparse(data, lo, weights)
		case data.Features > directGramFeatures:
			part.addTransposed(data.Values[lo*data.Features:], weights)
		default:
			rows.AddGram(part.sum.Data, data.Values[lo*data.Features:], weights, data.Features)
		}
	}
}

func (p gramPart) addSparse(data *Data, first int, weights []float64) {
	for j, weight := range weights {
		columns, values := data.Row(first + j)
		for k, column := range columns {
			rows.SparseAdd(p.sum.Row(int(column)), weight*values[k], columns[:k+1], values)
		}
	}
}

func (p gramPart) addTransposed(x, weights []float64) {
	tile := p.transposed
	tile.Cols = len(weights)
	for j, weight := range weights {
		root := math.Sqrt(weight)
		for k, value := range x[j*tile.Rows:][:tile.Rows] {
			tile.Data[k*tile.Stride+j] = root * value
		}
	}
	dense.AddGram(p.sum, 1, tile)
}

// kernel returns XXᵀ, which the caller must not modify.
func (d *Data) kernel() dense.Matrix {
	if d.moments.kernel.Data != nil {
		return d.moments.kernel
	}
	k := dense.New(d.Rows(), d.Rows())
	defer k.Mirror()
	if !d.Sparse() {
		dense.AddGram(k, 1, dense.Of(d.Rows(), d.Features, d.Values))
		return k
	}
	// Each row joins the lists of its columns, and meets the earlier rows there.
	type list struct{ start, end int }
	lists, members, values := make([]list, d.Features), make([]int32, d.entries()), make([]float64, d.entries())
	for _, column := range d.Columns[d.Offsets[0]:d.Offsets[d.Rows()]] {
		lists[column].end++
	}
	taken := 0
	for column, counted := range lists {
		lists[column], taken = list{taken, taken}, taken+counted.end
	}
	for j := range d.Rows() {
		columns, row := d.Row(j)
		for at, column := range columns {
			l := &lists[column]
			members[l.end], values[l.end] = int32(j), row[at]
			l.end++
			rows.SparseAdd(k.Row(j), row[at], members[l.start:l.end], values[l.start:])
		}
	}
	return k
}
