//go:build !purego

package dense

import "golang.org/x/sys/cpu"

func addTile(c []float64, cStride int, alpha float64, a []float64, aStride, rows int, b *panel, depth int) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		addTileGo(c, cStride, alpha, a, aStride, rows, b, depth)
		return
	}
	_, _, _ = c[(tileRows-1)*cStride+tileCols-1], a[(rows-1)*aStride+depth-1], b[depth-1]
	addTileAVX2(&c[0], cStride, alpha, &a[0], aStride, rows, &b[0][0], depth)
}
