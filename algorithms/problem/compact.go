package problem

import (
	"context"
	"math"

	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

// Compact returns the same problem in an orthonormal basis of the span of its
// rows, if there are so few rows that a network's iterations are cheaper there,
// and otherwise p itself. A method that starts at 0 never leaves that span, so
// it has the same errors and values on both. The constants are those of p.
func (p *Problem) Compact(ctx context.Context) (*Problem, error) {
	const maxRows, statePasses = 3000, 8
	if p.Data == nil || p.Hard != nil || p.rows > maxRows || 2*p.rows > p.Features() ||
		p.rows*p.rows > p.Data.entries()+statePasses*p.nodes*p.Features() {
		return p, nil
	}
	compact := &Problem{Data: p.Data.inSpan(ctx), SquaredNorms: p.SquaredNorms, Loss: p.Loss, Lambda: p.Lambda, Constants: p.Constants, nodes: p.nodes, rows: p.rows}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	compact.useData()
	if err := compact.findOptimum(ctx, compact.Data.Features, 0); err != nil {
		return nil, err
	}
	return compact, nil
}

// inSpan returns dense rows C with CCᵀ = XXᵀ, by Cholesky's method with pivoting.
func (d *Data) inSpan(ctx context.Context) *Data {
	n, kernel := d.Rows(), d.kernel()
	mirrorLower(kernel)
	left := make([]float64, n) // of each row's squared norm, outside the basis so far
	for j := range left {
		left[j] = kernel.Row(j)[j]
	}
	columns, pivotRow := dense.New(n, n), make([]float64, 0, n)
	for len(pivotRow) < n && ctx.Err() == nil {
		pivot, rank := floats.MaxIdx(left), len(pivotRow)
		if left[pivot] == 0 {
			break
		}
		for k := range pivotRow {
			pivotRow[k] = -columns.Row(k)[pivot]
		}
		column := columns.Row(rank)
		copy(column, kernel.Row(pivot))
		rows.Accumulate(column, columns.Data, pivotRow)
		floats.Scale(1/math.Sqrt(left[pivot]), column)
		for j, value := range column {
			if left[j] == 0 {
				column[j] = 0
			} else if left[j] -= value * value; left[j] <= 1e-13*kernel.Row(j)[j] { // only rounding is left
				left[j] = 0
			}
		}
		left[pivot], pivotRow = 0, pivotRow[:rank+1]
	}
	out := &Data{Features: len(pivotRow), Labels: d.Labels, Values: kernel.Data[:n*len(pivotRow)], Notes: d.Notes}
	for k := range out.Features {
		for j, value := range columns.Row(k) {
			out.Values[j*out.Features+k] = value
		}
	}
	return out
}
