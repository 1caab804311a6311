package graphio

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/gossipcalc/gossipcalc/internal/delimited"
)

// checkColumnNumbers looks at a first row 0,1, which starts many a list of
// edges but is also what pandas writes above unnamed columns.
func (d *draft) checkColumnNumbers(c *columns) error {
	first := c.rows[0]
	if !delimited.NumbersColumns(first.Cells) || len(first.Cells) != c.Width || first.Start > 0 ||
		c.Separator == delimited.Blank || c.Separator == '\t' && d.format != "csv" {
		return nil
	}
	if d.Weights == nil && d.listsBelow(d.Ends[0], d.Ends[1]) {
		return nil // the graph is the same either way
	}
	if sign := d.signOfColumnNumbers(c); sign != "" {
		return c.ambiguous(first, "pandas numbers unnamed columns so, and "+sign)
	}
	d.note("took the first row, %s, as an edge (say --header if these are pandas's column numbers)", bytes.Join(first.Cells, []byte{','}))
	return nil
}

// signOfColumnNumbers says how the first row, as an edge, is unlike the others, or returns "".
func (d *draft) signOfColumnNumbers(c *columns) string {
	zero, one, below, edges := d.Ends[0], d.Ends[1], d.Ends[2:], len(d.Ends)/2
	// Nodes are in order of value, so the list of a path 0,1 1,2 2,3 counts up.
	path := d.Name(d.Nodes-1) == strconv.Itoa(d.Nodes-1) && d.Nodes == edges+1
	for k, end := range d.Ends {
		path = path && int(end) == (k+1)/2
	}
	early := func(node int32) bool { return slices.Contains([]string{"0", "1", "2"}, d.Name(int(node))) }
	switch {
	case d.listsBelow(zero, one):
		return "the edge is listed again below"
	case c.Width > 2 && !slices.ContainsFunc(c.rows[1:], func(row delimited.Row) bool { return len(row.Cells) < 3 || !bytes.ContainsAny(row.Cells[2], ".,") }):
		return "only this row has no decimals in its third cell"
	case path:
		return ""
	case !slices.Contains(below, zero):
		return "node 0 never comes up again"
	case edges > 4 && !slices.ContainsFunc(below[:6], early):
		return "the next rows do not go on from it"
	case edges > 4 && d.listsReverse(1) && d.listsReverse(edges/2) && d.listsReverse(edges-1) && !d.listsBelow(one, zero):
		return "other edges are listed both ways"
	// Where numbers are dealt at random, a sparse graph seldom joins 0 to 1. Where they follow the edges, 2 lies close by too.
	case d.Nodes > 3 && d.Name(2) == "2" && 20*edges < d.Nodes*d.Nodes && !slices.ContainsFunc([]int32{zero, one, 3}, func(node int32) bool {
		return d.listsBelow(node, 2) || d.listsBelow(2, node)
	}):
		return "the next numbers are not neighbours"
	}
	return ""
}

// listsBelow reports whether a row after the first has these ends.
func (d *draft) listsBelow(from, to int32) bool {
	for k := 2; k < len(d.Ends); k += 2 {
		if d.Ends[k] == from && d.Ends[k+1] == to {
			return true
		}
	}
	return false
}

func (d *draft) listsReverse(edge int) bool { return d.listsBelow(d.Ends[2*edge+1], d.Ends[2*edge]) }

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
