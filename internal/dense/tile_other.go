//go:build !amd64 || purego

package dense

func addTile(c []float64, cStride int, alpha float64, a []float64, aStride, rows int, b *panel, depth int) {
	addTileGo(c, cStride, alpha, a, aStride, rows, b, depth)
}
