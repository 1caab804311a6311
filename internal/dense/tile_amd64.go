//go:build !purego

package dense

import "github.com/gossipcalc/gossipcalc/internal/kernel"

func addTile(c []float64, cStride int, alpha float64, a factor, rows int, b *Matrix) {
	if !kernel.HasAVX2 {
		addTileGo(c, cStride, alpha, a, rows, b)
		return
	}
	_, _, _ = c[(tileRows-1)*cStride+tileCols-1], a.data[(rows-1)*a.stride+(b.Rows-1)*a.step], b.Data[(b.Rows-1)*b.Stride+tileCols-1]
	addTileAVX2(&c[0], cStride, alpha, &a.data[0], a.stride, a.step, rows, &b.Data[0], b.Stride, b.Rows)
}

func (p *panel) packFast(b Matrix) bool {
	if !kernel.HasAVX2 || b.Cols < tileCols {
		return false
	}
	_, _ = p[b.Rows*tileCols-1], b.Row(b.Rows-1)
	packAVX2(&p[0], &b.Data[0], b.Stride, b.Rows)
	return true
}

// transposeFast transposes a leading block, and returns its shape.
func transposeFast(to, from Matrix) (rows, columns int) {
	if rows, columns = from.Rows&^3, from.Cols&^3; !kernel.HasAVX2 || rows == 0 || columns == 0 {
		return 0, 0
	}
	_, _ = to.Row(to.Rows-1), from.Row(from.Rows-1)
	for i := 0; i < rows; i += 4 {
		transposeAVX2(&to.Data[i], to.Stride, &from.Data[i*from.Stride], from.Stride, columns)
	}
	return rows, columns
}
