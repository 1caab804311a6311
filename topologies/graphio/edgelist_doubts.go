package graphio

import (
	"fmt"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/delimited"
)

// checkThirdColumn refuses a table that leaves its ends unnamed if one of the two columns
// taken seems to hold row numbers, keys or a kind of link, and the next one nodes.
func (d *draft) checkThirdColumn(c *columns) error {
	if from, _ := endColumns(c.header); from >= 0 || c.Width < c.to+2 || len(c.rows) < 3 || d.insists() || namedWeight(c.header) == c.to+1 {
		return nil
	}
	third := c.distinct(c.to + 1)
	for k, kept := range []int{c.from, c.to} {
		shared, words := 0, false
		for name := range c.distinct(kept) {
			if third[name] {
				shared, words = shared+1, words || delimited.IsWord([]byte(name))
			}
		}
		spare := c.to - k
		values := len(c.distinct(spare))
		keys, kinds := values == len(c.rows), values == 1 && c.rows[0].Any(delimited.IsWord)
		if shared > 1 && (words || keys || kinds) && d.sidesAreApart() || shared > 2 && spare == 0 && c.numbersRows() {
			return fmt.Errorf("the nodes could be in columns %d and %d, which share ids; name two columns source and target in a first row or, to take columns %d and %d, say --input-format edgelist",
				kept+1, c.to+2, c.from+1, c.to+1)
		}
	}
	return nil
}

// distinct returns the different cells of a column in the sample.
func (c *columns) distinct(column int) map[string]bool {
	cells := map[string]bool{}
	for _, row := range c.rows {
		if column < len(row.Cells) {
			cells[string(row.Cells[column])] = true
		}
	}
	return cells
}

// numbersRows reports whether the first column counts from 0, other than along a path.
func (c *columns) numbersRows() bool {
	return string(c.rows[0].Cells[0]) == "0" && delimited.Counts(c.rows) && slices.ContainsFunc(c.rows[:len(c.rows)-1], func(row delimited.Row) bool {
		return len(row.Cells) > 1 && smallID(row.Cells[1]) != smallID(row.Cells[0])+1
	})
}

// sidesAreApart reports whether no node is both the first end of an edge and the second of one.
func (d *draft) sidesAreApart() bool {
	sides := make([]uint8, d.Nodes)
	for k, node := range d.Ends {
		if sides[node] |= 1 << (k & 1); sides[node] == 3 {
			return false
		}
	}
	return true
}
