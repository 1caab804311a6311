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
	d, work := data.Features, data.entries()
	if data.Sparse() { // a sparse entry costs as much as many dense ones
		work *= 16
	}
	// The parts' sums together stay well below the work.
	g.data, g.body, g.parts = data, g.sumPart, make([]gramPart, max(1, min(work/max(pieceEntries, 16*d*d), maxParts)&^1))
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

// kernel returns the lower triangle of XXᵀ.
func (d *Data) kernel() dense.Matrix {
	k := dense.New(d.Rows(), d.Rows())
	if !d.Sparse() {
		dense.AddGram(k, 1, dense.Of(d.Rows(), d.Features, d.Values))
		return k
	}
	parallel.Ranges(d.Rows(), 128, func(lo, hi int) {
		spread := make([]float64, d.Features)
		for j := lo; j < hi; j++ {
			columns, values := d.Row(j)
			rows.SparseAdd(spread, 1, columns, values)
			d.Dots(k.Row(j)[:j+1], 0, spread)
			rows.SparseAdd(spread, -1, columns, values)
		}
	})
	return k
}

func mirrorLower(m dense.Matrix) {
	for i := range m.Rows {
		for j, value := range m.Row(i)[:i] {
			m.Row(j)[i] = value
		}
	}
}
