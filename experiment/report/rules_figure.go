package report

import (
	"fmt"

	"github.com/gossipcalc/gossipcalc/experiment"
)

func rulesFigure(c *experiment.WeightComparison) (*figure, error) {
	var rows []dotRow
	for _, rule := range c.Rules {
		rows = append(rows, dotRow{rule.Name, []experiment.Number{rule.Rounds, rule.ChebyshevRounds}})
	}
	return dotChart(c.Graph.Name+": weight rules", fmt.Sprintf("rounds to an error of %g, from the worst start", c.Eps), []string{"plain gossip", "with Chebyshev"}, rows)
}
