package report

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A figure is a plot with its legend on a strip of its own, clear of the data.
type figure struct {
	plot   *plot.Plot
	x, y   axis
	key    plot.Legend
	widest vg.Length
}

const (
	figureWidth  = 7.5 * vg.Inch
	figureHeight = 4.2 * vg.Inch
	margin       = 8 // points
)

func newFigure(title string, x, y axis) *figure {
	f := &figure{plot: plot.New(), x: x, y: y, key: plot.NewLegend()}
	f.plot.Title.Text, f.plot.Title.Padding = shortened(printable(title)), margin
	f.key.Top, f.key.Left, f.key.Padding, f.key.TextStyle.Font.Size = true, true, 2, 10
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	f.plot.Add(grid)
	return f
}

// shortened keeps the end of a long title, which is where a path has its name.
func shortened(title string) string {
	const most = 70
	if runes := []rune(title); len(runes) > most {
		return "..." + string(runes[len(runes)-most:])
	}
	return title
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
	f.key.Add(name, &plotter.Line{LineStyle: style})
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

// FigureFormatOf returns "png", "svg" or "pdf", by a file's extension.
func FigureFormatOf(path string) (string, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".png", ".svg", ".pdf":
		return extension[1:], nil
	}
	return "", fmt.Errorf("%s: a figure is written as .png, .svg or .pdf", path)
}

// Plot draws the report's figure as "png", "svg" or "pdf".
func (r *Report) Plot(w io.Writer, format string) error {
	if r.figure == nil {
		return errors.New("this report has no figure")
	}
	f, err := r.figure()
	if err != nil {
		return err
	}
	var canvas vg.CanvasWriterTo
	switch format {
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(figureWidth, figureHeight), vgimg.UseDPI(180))}
	case "svg":
		canvas = vgsvg.New(figureWidth, figureHeight)
	case "pdf":
		// The PDF writer garbles anything but ASCII.
		quoted := fmt.Sprintf("%+q", f.plot.Title.Text)
		canvas, f.plot.Title.Text = vgpdf.New(figureWidth, figureHeight), quoted[1:len(quoted)-1]
	default:
		return fmt.Errorf("unknown figure format %q; use png, svg or pdf", format)
	}
	f.draw(draw.New(canvas))
	_, err = canvas.WriteTo(w)
	return err
}

func (f *figure) draw(page draw.Canvas) {
	page.SetColor(color.White)
	page.Fill(page.Rectangle.Path())
	page = draw.Crop(page, margin, -margin, margin, -margin)
	strip := f.widest + f.key.ThumbnailWidth + 2*margin
	f.x.apply(&f.plot.X)
	f.y.apply(&f.plot.Y)
	f.plot.Draw(draw.Crop(page, 0, -strip, 0, 0))
	f.key.Draw(draw.Crop(page, page.Size().X-strip+margin, 0, 0, -3*margin))
}
