package dense

//go:generate go run -C ../kernel/gen ./dense -out ../../dense/tile_amd64.s -stubs ../../dense/tile_stub_amd64.go -pkg dense

const (
	tileRows = 6
	tileCols = 8
	maxDepth = 256 // so that a panel takes half of the first-level cache
)

// A panel is a copy of up to maxDepth rows and tileCols columns of a right factor.
type panel [maxDepth][tileCols]float64

// addTileGo adds alpha·a·b to a whole tile of c. Only the first rows of a are
// read, and the tile's further rows are left with no meaning.
func addTileGo(c []float64, cStride int, alpha float64, a []float64, aStride, rows int, b *panel, depth int) {
	for i := range rows {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for k, entry := range a[i*aStride:][:depth] {
			r := &b[k%maxDepth]
			s0, s1, s2, s3 = s0+entry*r[0], s1+entry*r[1], s2+entry*r[2], s3+entry*r[3]
			s4, s5, s6, s7 = s4+entry*r[4], s5+entry*r[5], s6+entry*r[6], s7+entry*r[7]
		}
		row := c[i*cStride:][:tileCols]
		for j, sum := range [tileCols]float64{s0, s1, s2, s3, s4, s5, s6, s7} {
			row[j] += alpha * sum
		}
	}
}

func (p *panel) pack(b Matrix) {
	for k := range b.Rows {
		if row := b.Row(k); len(row) == tileCols {
			p[k] = [tileCols]float64(row)
		} else {
			clear(p[k][copy(p[k][:], row):])
		}
	}
}

func (p *panel) packTransposed(b Matrix) {
	for j := 0; j < tileCols; j += 4 {
		// Columns past the last repeat it; their products are thrown away.
		r0 := b.Row(min(j, b.Rows-1))
		r1, r2, r3 := b.Row(min(j+1, b.Rows-1)), b.Row(min(j+2, b.Rows-1)), b.Row(min(j+3, b.Rows-1))
		for k := range r0 {
			to := p[k%maxDepth][j&4:]
			to[0], to[1], to[2], to[3] = r0[k], r1[k], r2[k], r3[k]
		}
	}
}

// addTo adds alpha·a·p to those entries (i, j) of c, a strip of at most
// tileCols columns, that have j <= i+diagonal.
func (p *panel) addTo(c Matrix, alpha float64, a Matrix, diagonal int) {
	for top := max(0, -diagonal); top < c.Rows; top += tileRows {
		rows, from := min(tileRows, c.Rows-top), a.Data[top*a.Stride:]
		if rows == tileRows && min(c.Cols, top+diagonal+1) == tileCols {
			addTile(c.Data[top*c.Stride:], c.Stride, alpha, from, a.Stride, rows, p, a.Cols)
			continue
		}
		var tile [tileRows * tileCols]float64
		addTile(tile[:], tileCols, alpha, from, a.Stride, rows, p, a.Cols)
		for i := range rows {
			row := c.Row(top + i)
			for j := range min(c.Cols, top+i+diagonal+1) {
				row[j] += tile[i*tileCols+j]
			}
		}
	}
}
