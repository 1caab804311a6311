package report

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A figure is a plot with its legend on a strip of its own, clear of the data.
type figure struct {
	title  string
	plot   *plot.Plot
	x, y   axis
	key    plot.Legend
	widest vg.Length
}

const (
	figureWidth  = 7.5 * vg.Inch
	figureHeight = 4.2 * vg.Inch
	margin       = 8 // points
	titleHeight  = 19
)

func newFigure(title string, x, y axis) *figure {
	f := &figure{title: lettering(title), plot: plot.New(), x: x, y: y, key: plot.NewLegend()}
	f.key.Top, f.key.Left, f.key.Padding, f.key.TextStyle.Font.Size = true, true, 2, 10
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	f.plot.Add(grid)
	return f
}

// lettering returns text that every figure format can set. It keeps the end of
// a long text, which is where a path has its name, and spells out all but ASCII,
// since the PDF writer garbles the rest and the PNG writer drops what its font lacks.
func lettering(s string) string {
	const most = 80
	var ascii strings.Builder
	for _, r := range printable(s) {
		if r <= unicode.MaxASCII {
			ascii.WriteRune(r)
		} else {
			fmt.Fprintf(&ascii, "[%U]", r)
		}
	}
	if s = ascii.String(); len(s) > most {
		return "..." + s[len(s)-most:]
	}
	return s
}

// line draws the points that the axes can show: a log axis has no place for 0.
func (f *figure) line(points plotter.XYs, style draw.LineStyle) {
	var shown plotter.XYs
	for _, p := range points {
		if f.y.log {
			p.Y = min(max(p.Y, f.y.min/1e3), f.y.max*1e3)
		}
		if !math.IsNaN(p.Y) && !math.IsInf(p.Y, 0) && (p.X > 0 || !f.x.log) {
			shown = append(shown, p)
		}
	}
	if len(shown) > 0 {
		f.plot.Add(&plotter.Line{XYs: shown, LineStyle: style})
	}
}

func (f *figure) legend(name string, style draw.LineStyle) {
	f.entry(name, &plotter.Line{LineStyle: style})
}

// entry adds any kind of sample to the legend.
func (f *figure) entry(name string, samples ...plot.Thumbnailer) {
	name = lettering(name)
	f.key.Add(name, samples...)
	f.widest = max(f.widest, f.key.TextStyle.Width(name))
}

// series returns a line in one of Okabe and Ito's colours, which colour-blind readers can tell apart.
func series(k int) draw.LineStyle {
	colours := []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}}
	// After the colours run out they come back with other widths.
	widths := []vg.Length{1.5, 2.8, 0.7}
	return draw.LineStyle{Color: colours[k%len(colours)], Width: widths[k/len(colours)%len(widths)]}
}

func neutral() draw.LineStyle { return draw.LineStyle{Color: color.Gray{Y: 90}, Width: 1} }

func dashed(style draw.LineStyle) draw.LineStyle {
	style.Width, style.Dashes = 1, []vg.Length{4, 3}
	return style
}

func dotted(style draw.LineStyle) draw.LineStyle {
	style.Width, style.Dashes = 1, []vg.Length{1, 2}
	return style
}

func (f *figure) size() (width, height vg.Length) {
	// The page grows for a legend that would otherwise be clipped or squeeze the plot.
	return max(figureWidth, 4.8*vg.Inch+f.widest), max(figureHeight, f.key.Rectangle(draw.Canvas{}).Size().Y+6*margin)
}

func (f *figure) draw(page draw.Canvas) {
	f.x.apply(&f.plot.X)
	f.y.apply(&f.plot.Y)
	strip := vg.Length(margin)
	if f.widest > 0 {
		strip += f.widest + f.key.ThumbnailWidth + margin
	}
	area := draw.Crop(page, 0, -strip, 0, -titleHeight)
	f.plot.Draw(area)
	data := f.plot.DataCanvas(area)
	write(page, f.title, 12, vg.Point{X: data.Min.X, Y: page.Max.Y}, draw.XLeft, draw.YTop)
	f.key.Draw(draw.Crop(page, page.Size().X-strip+1.5*margin, 0, 0, data.Max.Y-page.Max.Y))
}

// write sets a line of text.
func write(page draw.Canvas, s string, size vg.Length, at vg.Point, x draw.XAlignment, y draw.YAlignment) {
	page.FillText(draw.TextStyle{Color: color.Black, Font: font.From(plot.DefaultFont, size), XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}, at, s)
}
