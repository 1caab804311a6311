package dense

import "github.com/gossipcalc/gossipcalc/internal/parallel"

// A thread takes a block of c whose rows of a stay in the second-level cache.
const (
	blockRows = 40 * tileRows
	blockCols = 8 * tileCols
)

// AddProduct adds alpha·a·b to c.
func AddProduct(c Matrix, alpha float64, a, b Matrix) {
	require(c.Rows == a.Rows && a.Cols == b.Rows && b.Cols == c.Cols)
	job{c: c, alpha: alpha, a: a, b: b}.multiply()
}

// AddGram adds alpha·a·aᵀ to the lower triangle of c, diagonal included.
func AddGram(c Matrix, alpha float64, a Matrix) {
	require(c.Rows == a.Rows && c.Cols == a.Rows)
	job{c: c, alpha: alpha, a: a, b: a, gram: true}.multiply()
}

func (j job) multiply() {
	j.part = (*job).multiplyBlock
	j.run(parallel.Chunks(j.c.Rows, blockRows)*parallel.Chunks(j.c.Cols, blockCols), float64(j.c.Rows)*float64(j.c.Cols)*float64(j.a.Cols))
}

func (j *job) multiplyBlock(index int) {
	across := parallel.Chunks(j.c.Cols, blockCols)
	top, first := index/across*blockRows, index%across*blockCols
	bottom := min(top+blockRows, j.c.Rows)
	if j.gram && first >= bottom {
		return
	}
	var p panel
	for k := 0; k < j.a.Cols; k += maxDepth {
		end := min(k+maxDepth, j.a.Cols)
		a := j.a.block(top, bottom, k, end)
		for left := first; left < min(first+blockCols, j.c.Cols); left += tileCols {
			right, diagonal := min(left+tileCols, j.c.Cols), tileCols
			if j.gram {
				p.packTransposed(j.b.block(left, right, k, end))
				diagonal = top - left
			} else {
				p.pack(j.b.block(k, end, left, right))
			}
			p.addTo(j.c.block(top, bottom, left, right), j.alpha, a, diagonal)
		}
	}
}
