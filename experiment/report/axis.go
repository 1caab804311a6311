package report

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

type axis struct {
	label    string
	min, max float64
	log      bool
}

func (a axis) apply(to *plot.Axis) {
	to.Label.Text, to.Min, to.Max, to.Padding = a.label, a.min, a.max, 0
	if a.log {
		to.Scale, to.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decades)
	}
}

// sample evaluates a curve at whole numbers spread along the axis, up to end.
func (a axis) sample(end float64, curve func(float64) float64) (points plotter.XYs) {
	const samples = 300
	for k := range samples + 1 {
		x := math.Round(end * float64(k) / samples)
		if a.log {
			x = math.Round(math.Pow(end, float64(k)/samples))
		}
		if k == 0 || x > points[len(points)-1].X {
			points = append(points, plotter.XY{X: x, Y: curve(x)})
		}
	}
	return points
}

// decades labels at most about ten powers of ten, in ASCII: the fonts have no superscript minus.
func decades(lo, hi float64) (ticks []plot.Tick) {
	first, last := int(math.Floor(math.Log10(lo))), int(math.Floor(math.Log10(hi)))
	every := (last-first)/10 + 1
	for exponent := first; exponent <= last; exponent++ {
		tick := plot.Tick{Value: math.Pow10(exponent)}
		switch {
		case exponent%every != 0:
		case exponent >= 0 && exponent <= 3:
			tick.Label = strconv.Itoa(int(tick.Value))
		default:
			tick.Label = fmt.Sprintf("1e%d", exponent)
		}
		ticks = append(ticks, tick)
		for multiple := 2.0; multiple < 10 && every == 1; multiple++ {
			ticks = append(ticks, plot.Tick{Value: multiple * tick.Value})
		}
	}
	shown := ticks[:0]
	for _, tick := range ticks {
		if tick.Value >= lo && tick.Value <= hi {
			shown = append(shown, tick)
		}
	}
	return shown
}
