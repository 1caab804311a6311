package report

import (
	"image"
	"image/color"
	"image/gif"
	"io"

	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"gonum.org/v1/plot/vg/vgimg"
)

// An animation is a drawing that can also move. It uses only greys and the colours of shade.
type animation interface{ frames() []drawing }

// Delays are in hundredths of a second.
const (
	frameDelay = 10
	endDelay   = 150 // on the first frame and the last
)

func writeGIF(w io.Writer, a animation) error {
	var palette color.Palette
	for k := -shades; k <= shades; k++ {
		palette = append(palette, shade(float64(k)/shades))
	}
	for grey := 0; grey < 255; grey += 5 {
		palette = append(palette, color.Gray{Y: uint8(grey)})
	}
	frames := a.frames()
	film := &gif.GIF{Image: make([]*image.Paletted, len(frames)), Delay: make([]int, len(frames))}
	parallel.For(len(frames), func(k int) {
		canvas := vgimg.NewWith(vgimg.UseWH(frames[k].size()), vgimg.UseDPI(96))
		paint(frames[k], canvas)
		film.Image[k], film.Delay[k] = inPalette(canvas.Image(), palette), frameDelay
	})
	film.Delay[0], film.Delay[len(frames)-1] = endDelay, endDelay
	return gif.EncodeAll(w, film)
}

// inPalette searches the palette once for each colour, where draw.Draw would for each pixel.
func inPalette(picture image.Image, palette color.Palette) *image.Paletted {
	out, nearest := image.NewPaletted(picture.Bounds(), palette), map[color.Color]uint8{}
	for k := range out.Pix {
		c := picture.At(k%out.Stride, k/out.Stride)
		index, known := nearest[c]
		if !known {
			index = uint8(palette.Index(c))
			nearest[c] = index
		}
		out.Pix[k] = index
	}
	return out
}
