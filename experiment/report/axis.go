package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

type axis struct {
	label    string
	min, max float64
	log      bool
	whole    bool     // the values are whole numbers
	names    []string // of the positions 0, 1, .., in place of numbers
}

// logAxis covers the positive values with a little room at each end. It reports whether there are any.
func logAxis(label string, values []float64) (a axis, found bool) {
	a = axis{label: label, log: true, min: math.Inf(1)}
	for _, value := range values {
		if value > 0 && value < 1e300 {
			a.min, a.max = min(a.min, value), max(a.max, value)
		}
	}
	room := max(1.2, math.Pow(a.max/a.min, 0.05))
	a.min, a.max = a.min/room, a.max*room
	return a, a.max > 0
}

func (a axis) holds(value float64) bool { return a.min <= value && value <= a.max }

func (a axis) apply(to *plot.Axis) {
	to.Min, to.Max, to.Padding = a.min, a.max, 0
	if a.names != nil {
		var ticks plot.ConstantTicks
		for k, name := range a.names {
			ticks = append(ticks, plot.Tick{Value: float64(k), Label: name})
		}
		to.Tick.Marker = ticks
	}
	if !a.log && a.names == nil {
		to.Tick.Marker = plot.TickerFunc(a.roundNumbers)
	}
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

// roundNumbers labels four to ten multiples of 1, 2 or 5 times a power of ten.
func (a axis) roundNumbers(lo, hi float64) (ticks []plot.Tick) {
	step := math.Pow10(int(math.Floor(math.Log10((hi - lo) / 8))))
	for _, factor := range []float64{2, 2.5, 2} {
		if (hi-lo)/step > 9 {
			step *= factor
		}
	}
	if a.whole {
		step = max(step, 1)
	}
	for k := math.Ceil(lo / step); k*step <= hi && len(ticks) < 20; k++ {
		label := strconv.FormatFloat(k*step+0, 'g', 12, 64)
		if step >= 1e5 || step < 1e-4 && math.Abs(k) < 100 {
			label = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(k*step+0, 'g', 3, 64))
		}
		ticks = append(ticks, plot.Tick{Value: k * step, Label: label})
	}
	return ticks
}

// decades labels at most about ten powers of ten, in ASCII: the fonts have no superscript minus.
func decades(lo, hi float64) (ticks []plot.Tick) {
	first, last := int(math.Floor(math.Log10(lo))), int(math.Floor(math.Log10(hi)))
	every := (last-first)/10 + 1
	for exponent := first; exponent <= last; exponent++ {
		tick := plot.Tick{Value: math.Pow10(exponent)}
		if exponent%every == 0 {
			tick.Label = tickLabel(1, exponent)
		}
		ticks = append(ticks, tick)
		for multiple := 2.0; multiple < 10 && every == 1; multiple++ {
			minor := plot.Tick{Value: multiple * tick.Value}
			if hi < 5*lo || hi < 100*lo && (multiple == 2 || multiple == 5) { // too few powers of ten to read the scale by
				minor.Label = tickLabel(multiple, exponent)
			}
			ticks = append(ticks, minor)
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

func tickLabel(multiple float64, exponent int) string {
	if exponent >= 0 && exponent <= 3 {
		return strconv.Itoa(int(multiple * math.Pow10(exponent)))
	}
	return fmt.Sprintf("%ge%d", multiple, exponent)
}
