// Package dense multiplies, factors and inverts row-major matrices on all cores.
//
// Only New allocates. Results do not depend on the number of threads. Shapes
// that do not fit are a bug and panic, and an output must not overlap an input.
package dense

import "github.com/gossipcalc/gossipcalc/internal/memory"

// A Matrix is a view in which entry (i, j) is Data[i*Stride+j].
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// New returns a matrix of zeros without gaps between its rows.
func New(rows, cols int) Matrix { return Of(rows, cols, memory.Make[float64](rows*cols)) }

// Of views the first rows*cols numbers of data as a matrix.
func Of(rows, cols int, data []float64) Matrix { return Matrix{rows, cols, cols, data[:rows*cols]} }

// Row returns a view of one row.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

// block views the rows top to bottom-1 and the columns left to right-1, one or more of each.
func (m Matrix) block(top, bottom, left, right int) Matrix {
	return Matrix{bottom - top, right - left, m.Stride, m.Data[top*m.Stride+left : (bottom-1)*m.Stride+right]}
}

func require(fits bool) {
	if !fits {
		panic("dense: the shapes do not fit")
	}
}

// Symmetrize replaces a square matrix by the mean of itself and its transpose.
func (m Matrix) Symmetrize() { m.reflect(0.5) }

// reflect sets entries (i, j) and (j, i) to a mixture, with the given share of the one above the diagonal.
func (m Matrix) reflect(upperShare float64) {
	require(m.Rows == m.Cols)
	for left := 0; left < m.Rows; left += tileCols {
		for i := left + 1; i < m.Rows; i++ {
			row := m.Row(i)
			for j := left; j < min(i, left+tileCols); j++ {
				upper := &m.Data[j*m.Stride+i]
				row[j] += upperShare * (*upper - row[j])
				*upper = row[j]
			}
		}
	}
}
