package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gossipcalc/gossipcalc/internal/delimited"
	"github.com/gossipcalc/gossipcalc/internal/files"
	"github.com/gossipcalc/gossipcalc/internal/scan"
)

func readEdgeList(d *draft, file *files.File) error {
	sheet, err := delimited.Open(file.Data)
	if err != nil {
		return err
	}
	if !d.insists() && sheet.Width > 2 && namedEnds(sheet) < 0 && !hasLegend(sheet) {
		if t, _ := d.squareTable(sheet); t != nil && t.Rows > 2 && surelyMatrix(t) {
			return fmt.Errorf("this looks like a %d x %[1]d adjacency matrix; say --input-format adjacency or, if it lists edges, --input-format edgelist", t.Rows)
		}
	}
	if err := d.takeSheet(sheet); err != nil {
		return err
	}
	// KONECT's first line says what kind of network follows.
	switch words := strings.Fields(string(file.Data[:min(len(file.Data), 16)])); {
	case len(words) < 2 || words[0] != "%":
	case words[1] == "asym":
		d.direction = arcs
	case words[1] == "sym":
		d.direction = edges
	case words[1] == "bip":
		d.direction = edges
		d.separateSides()
	}
	return nil
}

// insists reports whether the user has said that the file lists edges.
func (d *draft) insists() bool {
	return d.format == "edgelist" && d.options.Format != "" && !strings.EqualFold(d.options.Format, "auto")
}

// separateSides tells apart the two sides of a bipartite network, which KONECT numbers from 1 each.
func (d *draft) separateSides() {
	nodes, name := d.Nodes, d.Name
	for k := 1; k < len(d.Ends); k += 2 {
		d.Ends[k] += int32(nodes)
	}
	ids := d.closeGaps(2*nodes - 1)
	d.Name = func(node int) string {
		if id := int(ids[node]); id >= nodes {
			return "R" + name(id-nodes)
		}
		return "L" + name(int(ids[node]))
	}
	d.note("kept the two sides of this bipartite network apart, as nodes L... and R...")
}

// An edgeSheet is a table of edges whose columns are known.
type edgeSheet struct {
	*columns
	weight int // column, or -1 if weights are not wanted
	blocks []scan.Block
	lines  int
}

// takeSheet reads a table with one edge a row.
func (d *draft) takeSheet(sheet *delimited.Sheet) error {
	c, err := d.findColumns(sheet)
	if err != nil {
		return err
	}
	if !d.insists() {
		if err := c.refuseLookalikes(); err != nil {
			return err
		}
	}
	s := &edgeSheet{columns: c, weight: -1}
	weight, several := c.weightColumn()
	if d.hasWeights = weight >= 0; d.options.Weighted {
		if s.weight = weight; several {
			return errors.New(`several columns could hold the weights; name one of them "weight"`)
		}
	}
	extra := c.Width - 2
	if d.hasWeights || endsWithDictionary(c.rows[0].Cells) {
		extra--
	}
	d.noteCount("ignored %s", extra, "other column")

	s.blocks, s.lines = c.Blocks(c.rows[0].Start)
	if err := d.reserve(0, float64(s.lines)); err != nil {
		return err
	}
	if err = d.takeIntegers(s); err == errNotIntegers {
		err = d.takeNames(s)
	}
	if err != nil || d.options.Header != HeaderAuto || c.header != nil {
		return err
	}
	return d.checkFirstRow(c)
}

func endsWithDictionary(cells [][]byte) bool {
	return len(cells) > 2 && bytes.HasPrefix(cells[len(cells)-1], []byte{'{'})
}

// refuseLookalikes stops adjacency lists and damaged matrices, whose first two columns would pass for edges.
func (c *columns) refuseLookalikes() error {
	if from, _ := endColumns(c.header); from >= 0 || len(c.rows) < 3 {
		return nil
	}
	narrowest, widest, cellsOfMatrix, small := c.Width-c.from, c.Width-c.from, 0, 0
	firsts, whole := map[string]bool{}, true
	for _, row := range c.rows {
		if row.Cells = row.Cells[min(c.from, len(row.Cells)):]; !row.Numeric() || len(row.Cells) < 2 {
			continue
		}
		narrowest, widest = min(narrowest, len(row.Cells)), max(widest, len(row.Cells))
		firsts[string(row.Cells[0])] = true
		whole = whole && !row.Any(func(cell []byte) bool { return bytes.ContainsAny(cell, ".,") })
		from, _ := scan.Number(row.Cells[0])
		to, _ := scan.Number(row.Cells[1])
		if max(from, to) <= 1 && min(from, to) >= 0 {
			small++
		}
		if from == 0 && to == 0 || from != float64(int64(from)) || to != float64(int64(to)) {
			cellsOfMatrix++
		}
	}
	const cure = "; if its first two columns are edges, say --input-format edgelist"
	switch {
	case widest > 2 && (small == len(c.rows) && len(c.rows) <= 2*widest || 2*cellsOfMatrix > len(c.rows)):
		return errors.New("this looks like a matrix, but it is not square" + cure)
	case narrowest < widest && whole && c.Separator == delimited.Blank && (widest > 4 || len(firsts) == len(c.rows)),
		narrowest+1 < widest && whole && len(firsts) == len(c.rows):
		return errors.New("the rows differ in length, as in an adjacency list or a METIS file (--input-format metis)" + cure)
	}
	return nil
}

// checkFirstRow refuses a first row that, seen against the whole graph, may well not be an edge.
func (d *draft) checkFirstRow(c *columns) error {
	if len(d.Ends) < 4 {
		return nil
	}
	first := c.rows[0].Cells
	if c.doubt && !slices.ContainsFunc(d.Ends[2:], func(end int32) bool { return end == d.Ends[0] || end == d.Ends[1] }) {
		return c.ambiguous("its names never come up again")
	}
	nodes, _ := scan.Number(first[0])
	listed, _ := scan.Number(first[1])
	// As a header, its two numbers would have added up to two nodes of their own.
	if listed == float64(len(d.Ends)/2-1) && listed > 2 && nodes >= float64(d.Nodes-2) && slices.Max(d.Ends[2:]) <= d.Ends[0] {
		return c.ambiguous("it also fits as the numbers of nodes and edges")
	}
	if c.Separator == ',' && delimited.NumbersColumns(first) {
		d.note("took the first row, %s, as an edge (say --header if these are pandas's column numbers)", bytes.Join(first, []byte{','}))
	}
	return nil
}

// parseWeight reads the weight of a row.
func (s *edgeSheet) parseWeight(row *delimited.Scanner, numbers *delimited.Numbers) (float64, error) {
	if s.weight >= len(row.Cells) || len(row.Cells[s.weight]) == 0 {
		return 0, scan.Errorf(s.Text, row.Start, "the edge has no weight")
	}
	cell := row.Cells[s.weight]
	if cell[0] == '{' {
		cell, _ = dictionaryWeight(cell)
	}
	weight, ok := numbers.Parse(cell, row.Start)
	if !ok {
		return 0, scan.Errorf(s.Text, row.Start, "the weight %s is not a finite number", scan.Quote(cell))
	}
	return weight, nil
}

// ends returns the two names in a row.
func (s *edgeSheet) ends(row *delimited.Scanner) (from, to []byte, err error) {
	if len(row.Cells) > max(s.from, s.to) {
		from, to = row.Cells[s.from], row.Cells[s.to]
	}
	if len(from) == 0 || len(to) == 0 {
		cure := ""
		if row.Start == s.rows[0].Start && s.header == nil {
			cure = "; if this line is a header, say --header"
		}
		return nil, nil, scan.Errorf(s.Text, row.Start, "an edge needs two nodes, but the line holds %s%s", scan.Quote(bytes.TrimSpace(s.Text[row.Start:row.End])), cure)
	}
	return from, to, nil
}
