//go:build !amd64 || purego

package dense

func addTile(c []float64, cStride int, alpha float64, a factor, rows int, b *Matrix) {
	addTileGo(c, cStride, alpha, a, rows, b)
}

func (*panel) packFast(Matrix) bool { return false }

func transposeFast(_, _ Matrix) (rows, columns int) { return 0, 0 }
