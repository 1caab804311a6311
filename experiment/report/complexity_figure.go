package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gossipcalc/gossipcalc/experiment"
)

// complexityFigures rank the methods and the lower bounds by each kind of work.
func complexityFigures(c *experiment.Complexities) []namedFigure {
	type row = experiment.Complexity
	by := func(name, label string, work func(row) experiment.Number) namedFigure {
		return namedFigure{name, func() (drawing, error) {
			var rows []dotRow
			for _, method := range c.Methods {
				rows = append(rows, dotRow{method.Name, []experiment.Number{work(method), 0}})
			}
			for _, bound := range c.LowerBounds {
				rows = append(rows, dotRow{bound.Name, []experiment.Number{0, work(bound)}})
			}
			slices.SortStableFunc(rows, func(a, b dotRow) int { return cmp.Compare(slices.Max(a.values), slices.Max(b.values)) })
			// A method that is slower by many powers of ten would press all others against the edge.
			label := label
			if first := slices.IndexFunc(rows, func(r dotRow) bool { return slices.Max(r.values) > 0 }); first >= 0 {
				far := slices.IndexFunc(rows, func(r dotRow) bool { return slices.Max(r.values) > 1e6*slices.Max(rows[first].values) })
				if far >= 0 {
					rows, label = rows[:far], fmt.Sprintf("%s; %d more are off the scale", label, len(rows)-far)
				}
			}
			title := fmt.Sprintf("Orders to an error of %g: %s nodes of %s rows, kappa %.3g, gap %.3g",
				c.Eps, count(c.Sizes.Nodes).text, count(c.Sizes.Rows).text, c.Sizes.KappaLocal, c.Sizes.Gap)
			return dotChart(title, label, []string{"method", "lower bound"}, rows)
		}}
	}
	return []namedFigure{
		by("time", Time.label(&experiment.Comparison{Tau: c.Tau}), func(r row) experiment.Number { return r.Time }),
		by("gradients", "row gradients at one node", func(r row) experiment.Number { return r.Gradients }),
		by("rounds", "rounds", func(r row) experiment.Number { return r.Rounds }),
	}
}
