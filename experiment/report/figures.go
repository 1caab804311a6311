package report

import "github.com/gossipcalc/gossipcalc/experiment"

// figures lists what can be drawn of each kind of result, the main figure first.
func (r *Report) figures() []namedFigure {
	switch r.result.(type) {
	case *experiment.Comparison:
		return []namedFigure{{"convergence", func() (drawing, error) { return r.figure() }}}
	}
	return nil
}
