package report

import (
	"fmt"
	"slices"

	"github.com/gossipcalc/gossipcalc/experiment"
)

// Comparison reports the result of experiment.Compare. Its figure shows each run against its bound.
func Comparison(c *experiment.Comparison) *Report {
	methods := section{
		title: fmt.Sprintf("Rounds to an error of %g (start: %s)", c.Eps, c.Problem.Start),
		table: &table{columns: slices.Concat(textColumns("method"), numberColumns("order", "bound", "predicted", "measured", "error"), textColumns("status"))},
	}
	for _, o := range c.Methods {
		status := string(o.Status)
		if o.ExceedsBound {
			status += ", ABOVE ITS BOUND"
		}
		methods.table.rows = append(methods.table.rows, []cell{
			text(o.Name), count(o.Order), count(o.Bound), count(o.Predicted), count(o.Measured), number(o.Error, 3), text(status),
		})
		if o.Reason != "" && o.Reason != experiment.ReasonPredictOnly {
			methods.notes = append(methods.notes, o.Name+": "+o.Reason)
		}
		for _, note := range o.Notes {
			methods.notes = append(methods.notes, o.Name+", "+note)
		}
	}
	return &Report{result: c, sections: append(networkSections(c.Description), methods), figure: func() (*figure, error) { return convergence(c) }}
}
