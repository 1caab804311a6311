package report

import (
	"errors"
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/experiment"
	"gonum.org/v1/plot/plotter"
)

// convergence draws each method's measured error, and its bound dashed in the same colour.
func convergence(c *experiment.Comparison) (*figure, error) {
	lengths := make([]float64, len(c.Methods))
	shortest, longest, lowest, highest := math.Inf(1), 0.0, c.Eps, 1.0
	for k, o := range c.Methods {
		lengths[k] = float64(o.Iterations)
		if o.Bound.Finite() && o.Envelope != nil && (o.Trace == nil || o.Measured.Finite()) {
			lengths[k] = max(lengths[k], float64(o.Bound))
		}
		if lengths[k] > 0 {
			shortest, longest = min(shortest, lengths[k]), max(longest, lengths[k])
		}
		for _, p := range o.Trace {
			if p.Error > 0 && p.Error < 1e3 {
				lowest, highest = min(lowest, p.Error), max(highest, p.Error)
			}
		}
	}
	if longest == 0 {
		return nil, errors.New("there is nothing to plot: no method has a run or a bound of even one iteration")
	}
	x := axis{label: "rounds", max: longest * 1.02}
	if longest > 8*shortest { // a linear axis would press the fast methods against its edge
		x.log, x.min, x.max = true, 1, longest*1.2
	}
	y := axis{label: "relative error", log: true, min: max(lowest, c.Eps*1e-10) / 3, max: highest * 2}
	f := newFigure(fmt.Sprintf("%s, %s weights", c.Graph.Name, c.Weights), x, y)
	bounded := false
	for k, o := range c.Methods {
		var measured plotter.XYs
		for _, p := range o.Trace {
			measured = append(measured, plotter.XY{X: float64(p.Iteration), Y: p.Error})
		}
		if lengths[k] > 0 {
			f.legend(o.Name, series(k))
		}
		f.line(measured, series(k))
		if o.Envelope != nil && lengths[k] > 0 {
			f.line(x.sample(lengths[k], o.Envelope), dashed(series(k)))
			bounded = true
		}
	}
	if bounded {
		f.legend("bound", dashed(neutral()))
	}
	f.line(plotter.XYs{{X: x.min, Y: c.Eps}, {X: x.max, Y: c.Eps}}, dotted(neutral()))
	f.legend(fmt.Sprintf("eps = %g", c.Eps), dotted(neutral()))
	return f, nil
}
