package report

import (
	"image/color"
	"math"

	"github.com/gossipcalc/gossipcalc/experiment"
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
	margin       = 8  // points
	labelHeight  = 19 // of a title or the label of an axis
)

func newFigure(title string, x, y axis) *figure {
	f := &figure{title: lettering(title), plot: plot.New(), x: x, y: y, key: plot.NewLegend()}
	f.key.Top, f.key.Left, f.key.Padding, f.key.TextStyle.Font.Size = true, true, 2, 10
	f.key.YPosition = -1 // level with the samples
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	f.plot.Add(grid)
	return f
}

func networkTitle(d experiment.Description) string {
	return d.Graph.Name + ", " + d.Weights + " weights"
}

// lettering keeps the end of a long text, which is where a path has its name.
func lettering(s string) string {
	const most = 80
	runes := []rune(printable(s))
	if len(runes) > most {
		return "..." + string(runes[len(runes)-most:])
	}
	return string(runes)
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

// points marks the points that lie within the axes.
func (f *figure) points(points plotter.XYs, style draw.GlyphStyle) {
	var shown plotter.XYs
	for _, p := range points {
		if f.x.holds(p.X) && f.y.holds(p.Y) {
			shown = append(shown, p)
		}
	}
	f.plot.Add(marks{shown, style})
}

// marks are a scatter that takes no room from the axes, and its sample in a legend.
type marks struct {
	at    plotter.XYs
	style draw.GlyphStyle
}

// Plot implements plot.Plotter.
func (m marks) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for _, at := range m.at {
		c.DrawGlyphNoClip(m.style, vg.Point{X: x(at.X), Y: y(at.Y)})
	}
}

// Thumbnail implements plot.Thumbnailer.
func (m marks) Thumbnail(c *draw.Canvas) { c.DrawGlyphNoClip(m.style, c.Center()) }

// marker returns the mark of series k, whose shape tells it apart without colour too.
func marker(k int) draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}}
	return draw.GlyphStyle{Color: series(k).Color, Radius: 3, Shape: shapes[k%len(shapes)]}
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

var blue, vermilion = color.RGBA{0, 114, 178, 255}, color.RGBA{213, 94, 0, 255}

// series returns a line in one of Okabe and Ito's colours or three of Tol's, which colour-blind readers can tell apart.
func series(k int) draw.LineStyle {
	colours := []color.RGBA{blue, vermilion, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
		{136, 34, 85, 255}, {153, 153, 51, 255}, {51, 34, 136, 255}}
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

// size grows for a legend or a list of names that would otherwise be clipped or squeeze the plot.
func (f *figure) size() (width, height vg.Length) {
	listed := max(f.key.Rectangle(draw.Canvas{}).Size().Y, 13*vg.Length(len(f.y.names)))
	return max(figureWidth, 5.2*vg.Inch+f.widest), max(figureHeight, listed+4*labelHeight)
}

// draw sets the title and the labels itself: the plot would leave half a label's length blank at its top and right.
func (f *figure) draw(page draw.Canvas) {
	f.x.apply(&f.plot.X)
	f.y.apply(&f.plot.Y)
	strip := vg.Length(0)
	if f.widest > 0 {
		strip = f.widest + f.key.ThumbnailWidth + 2*margin
	}
	area := draw.Crop(page, labelHeight, -strip, labelHeight, -labelHeight)
	f.plot.Draw(area)
	data := f.plot.DataCanvas(area)
	title := lettered(12, draw.XLeft, draw.YTop)
	title.Font.Size *= min(1, (page.Max.X-data.Min.X)/title.Width(f.title))
	page.FillText(title, vg.Point{X: data.Min.X, Y: page.Max.Y}, f.title)
	page.FillText(lettered(12, draw.XCenter, draw.YBottom), vg.Point{X: data.Center().X, Y: page.Min.Y + 2}, f.x.label)
	page.FillText(upright(lettered(12, draw.XCenter, draw.YTop)), vg.Point{X: page.Min.X, Y: data.Center().Y}, f.y.label)
	f.key.Draw(draw.Crop(page, page.Size().X-strip+1.5*margin, 0, 0, data.Max.Y-page.Max.Y))
}

func lettered(size vg.Length, x draw.XAlignment, y draw.YAlignment) draw.TextStyle {
	return draw.TextStyle{Color: color.Black, Font: font.From(plot.DefaultFont, size), XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}
}

// upright turns text to read from the bottom up.
func upright(style draw.TextStyle) draw.TextStyle {
	style.Rotation = math.Pi / 2
	return style
}

// dot is a small black mark, for points that come by the thousand.
func dot() draw.GlyphStyle {
	return draw.GlyphStyle{Color: color.Black, Radius: 1.6, Shape: draw.CircleGlyph{}}
}
