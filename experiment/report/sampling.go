package report

import (
	"fmt"
	"math"

	"github.com/gossipcalc/gossipcalc/experiment"
)

// measuredCount shows a count with its standard error, if it has one.
func measuredCount(o experiment.Outcome) cell {
	c := count(o.Measured)
	if o.Spread.Finite() {
		c.text += " ± " + count(experiment.Number(math.Ceil(float64(o.Spread)))).text
	}
	return c
}

// samplingNotes tells how to read the counts of randomised methods, if any ran.
func samplingNotes(c *experiment.Comparison) []string {
	for _, o := range c.Methods {
		if o.Trials > 1 {
			return []string{fmt.Sprintf("a randomised method counts by the root-mean-square error of %d trials; ± is the count's standard error", o.Trials)}
		} else if o.Trials == 1 {
			return []string{"a randomised method's count is that of a single run; raise --trials to see its spread"}
		}
	}
	return nil
}
