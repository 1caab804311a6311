package dense

//go:generate go run -C ../kernel/gen ./dense -out ../../dense/tile_amd64.s -stubs ../../dense/tile_stub_amd64.go -pkg dense

const (
	tileRows = 6
	tileCols = 8
	maxDepth = 256 // so that a panel takes half of the first-level cache
)

// A factor is a left factor, whose entry (i, k) is data[i*stride+k*step].
type factor struct {
	data         []float64
	stride, step int
}

func (m Matrix) plain() factor      { return factor{m.Data, m.Stride, 1} }
func (m Matrix) transposed() factor { return factor{m.Data, 1, m.Stride} }

// from returns the factor that starts at entry (i, k).
func (a factor) from(i, k int) factor { return factor{a.data[i*a.stride+k*a.step:], a.stride, a.step} }

// addTileGo adds alpha·a·b to a whole tile of c, for a b of tileCols columns. Only
// the first rows of a are read, and the tile's further rows are left with no meaning.
func addTileGo(c []float64, cStride int, alpha float64, a factor, rows int, b *Matrix) {
	for i := range rows {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for k := range b.Rows {
			entry, r := a.data[i*a.stride+k*a.step], (*[tileCols]float64)(b.Data[k*b.Stride:])
			s0, s1, s2, s3 = s0+entry*r[0], s1+entry*r[1], s2+entry*r[2], s3+entry*r[3]
			s4, s5, s6, s7 = s4+entry*r[4], s5+entry*r[5], s6+entry*r[6], s7+entry*r[7]
		}
		row := c[i*cStride:][:tileCols]
		for j, sum := range [tileCols]float64{s0, s1, s2, s3, s4, s5, s6, s7} {
			row[j] += alpha * sum
		}
	}
}

// A panel is room for up to maxDepth rows and tileCols columns of a right factor.
type panel [maxDepth * tileCols]float64

// pack returns b with tileCols columns, and with its rows close enough to share the first-level cache.
// Columns past the last of b hold what they held, and their products are thrown away.
func (p *panel) pack(b Matrix) Matrix {
	if b.Cols == tileCols && b.Stride < 4*tileCols {
		return b
	}
	if !p.packFast(b) {
		for k := range b.Rows {
			copy(p[k*tileCols:], b.Row(k))
		}
	}
	return Of(b.Rows, tileCols, p[:])
}

// packTransposed is pack for bᵀ.
func (p *panel) packTransposed(b Matrix) Matrix {
	Matrix{b.Cols, b.Rows, tileCols, p[:]}.SetTransposed(b)
	return Of(b.Cols, tileCols, p[:])
}

// addStrip adds alpha·a·b, for a packed b, to those entries (i, j) of c, a strip of at most
// tileCols columns, that have j <= i+diagonal.
func addStrip(c Matrix, alpha float64, a factor, b Matrix, diagonal int) {
	for top := max(0, -diagonal); top < c.Rows; top += tileRows {
		rows := min(tileRows, c.Rows-top)
		if rows == tileRows && min(c.Cols, top+diagonal+1) == tileCols {
			addTile(c.Data[top*c.Stride:], c.Stride, alpha, a.from(top, 0), rows, &b)
			continue
		}
		var tile [tileRows * tileCols]float64
		addTile(tile[:], tileCols, alpha, a.from(top, 0), rows, &b)
		for i := range rows {
			row := c.Row(top + i)
			for j := range min(c.Cols, top+i+diagonal+1) {
				row[j] += tile[i*tileCols+j]
			}
		}
	}
}
