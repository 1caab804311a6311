package graphio

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gossipcalc/gossipcalc/internal/delimited"
	"github.com/gossipcalc/gossipcalc/internal/scan"
)

// columns tells where the edges of a sheet lie.
type columns struct {
	*delimited.Sheet
	rows     []delimited.Row // the sampled rows of data
	header   [][]byte        // nil if there is none
	from, to int
	// doubt is a first row of words that is data only if its names come up again.
	doubt bool
}

// Usual names of the two ends of an edge, once columnKey has removed words such as "node" and "id".
const (
	fromNames = " source src from origin tail start sender parent follower u i 1 a x "
	toNames   = " target tgt dst dest destination to head end receiver recipient child followee v j 2 b y "
)

// columnKey reduces a name such as "FromNodeId" to "from". It reports whether anything but case was removed.
func columnKey(cell []byte) (key string, trimmed bool) {
	if len(cell) > 32 {
		return "", false
	}
	whole := strings.ToLower(string(cell))
	key = strings.Map(func(c rune) rune {
		if strings.ContainsRune(" _-.:", c) {
			return -1
		}
		return c
	}, whole)
	for _, filler := range []string{"node", "vertex", "nid", "id", "name"} {
		if shorter := strings.Replace(key, filler, "", 1); shorter != key {
			key, trimmed = shorter, true
		}
	}
	return key, trimmed
}

// endColumns finds the two ends by their usual names, or returns -1 twice.
func endColumns(cells [][]byte) (from, to int) {
	find := func(names string) (best int) {
		best, bestRank := -1, len(names)
		for column, cell := range cells[:min(len(cells), 64)] {
			key, trimmed := columnKey(cell)
			rank := strings.Index(names, " "+key+" ")
			if len(key) == 1 && !trimmed && !strings.Contains("uvij", key) {
				continue // "node1" and "id_a" name columns, but "1" and "a" name nodes
			}
			if rank >= 0 && rank < bestRank {
				best, bestRank = column, rank
			}
		}
		return best
	}
	if from, to = find(fromNames), find(toNames); from < 0 || to < 0 {
		return -1, -1
	}
	return from, to
}

// namedEnds returns which sampled row is a header of usual names, or -1. Only titles may lie above it.
func namedEnds(sheet *delimited.Sheet) int {
	for k, row := range sheet.Sample[:min(len(sheet.Sample), 10)] {
		if from, to := endColumns(row.Cells); from >= 0 && !row.Any(delimited.IsNumber) && (len(row.Cells) <= sheet.Width || sheet.Separator != delimited.Blank) {
			// Among names, "u v" or "node1 node2" further down is an edge.
			short := len(row.Cells[from]) == 1 || bytes.ContainsAny(row.Cells[from], "1") || len(row.Cells[to]) == 1
			if k == 0 || !short && k < len(sheet.Sample)-1 && !recurs(sheet.Sample[:k], sheet.Sample[k:]) {
				return k
			}
		}
		if len(row.Cells) > 1 && row.Numeric() {
			break
		}
	}
	return -1
}

// recurs reports whether a name in the first two cells of some rows is also one in other rows.
func recurs(some, others []delimited.Row) bool {
	for _, row := range some {
		for _, name := range row.Cells[:min(2, len(row.Cells))] {
			for _, other := range others {
				if len(name) > 0 && slices.ContainsFunc(other.Cells[:min(2, len(other.Cells))], func(cell []byte) bool { return bytes.Equal(cell, name) }) {
					return true
				}
			}
		}
	}
	return false
}

var errNoEdges = errors.New("the file has a header but no edges")

func (d *draft) findColumns(sheet *delimited.Sheet) (*columns, error) {
	c := &columns{Sheet: sheet, rows: sheet.Sample, to: 1}
	titles := c.countTitles(d.options.Header)
	c.rows = c.rows[titles:]
	d.noteCount("skipped %s", titles, "title line")
	headed := d.options.Header == HeaderPresent
	if d.options.Header == HeaderAuto {
		var err error
		if headed, err = c.startsWithHeader(); err != nil {
			return nil, err
		}
	}
	if headed {
		first := c.rows[0]
		if c.header, c.rows = first.Cells, c.rows[1:]; len(c.rows) == 0 {
			return nil, errNoEdges
		}
		d.note("took %s as a header", scan.Quote(bytes.TrimSpace(c.Text[first.Start:first.End])))
		// R leaves out the cell above its row names, which it quotes.
		if len(c.header) == c.Width-1 && c.Width > 2 && delimited.Counts(c.rows) && c.Text[c.rows[0].Start] == '"' {
			c.header = append([][]byte{nil}, c.header...)
		}
	} else if hasLegend(c.Sheet) && d.options.Header == HeaderAuto {
		c.header = c.Legend
	}
	if from, to := endColumns(c.header); from >= 0 && (max(from, to) < c.Width && c.Separator != delimited.Blank || len(c.header) <= c.Width) {
		c.from, c.to = from, to
	} else if c.header != nil && c.Width > 2 && delimited.IsIndex(c.header[0], c.rows) {
		c.from, c.to = 1, 2
	}
	return c, nil
}

// hasLegend reports whether a comment names the columns, as in SNAP's files.
func hasLegend(sheet *delimited.Sheet) bool {
	from, _ := endColumns(sheet.Legend)
	return from >= 0 && len(sheet.Legend) == sheet.Width && !slices.ContainsFunc(sheet.Legend, delimited.IsNumber)
}

// numericIDs reports whether the sampled rows from the k-th on start with two numbers.
func (c *columns) numericIDs(k int) bool {
	return k < len(c.rows) && !slices.ContainsFunc(c.rows[k:], func(row delimited.Row) bool {
		return len(row.Cells) < 2 || !delimited.IsNumber(row.Cells[0]) || !delimited.IsNumber(row.Cells[1])
	})
}

func (c *columns) countTitles(header Header) (titles int) {
	if k := namedEnds(c.Sheet); k >= 0 && header != HeaderAbsent {
		return k
	}
	for ; titles < len(c.rows)-1; titles++ {
		row, next := c.rows[titles], c.rows[titles+1]
		if !row.Any(delimited.IsWord) {
			break
		}
		if len(row.Cells) == 1 && c.Width > 1 && !recurs(c.rows[titles:titles+1], c.rows[titles+1:]) {
			continue
		}
		// Above numbered nodes, prose is a title unless it is the last line and fits the columns.
		prose := delimited.IsWord(row.Cells[0]) && !recurs(c.rows[titles:titles+1], c.rows[titles+1:])
		last := c.numericIDs(titles + 1)
		if !prose || !c.numericIDs(len(c.rows)/2+1) && !last || last && (len(row.Cells) <= c.Width || c.Separator != delimited.Blank) ||
			!last && slices.ContainsFunc(next.Cells[:min(2, len(next.Cells))], delimited.IsNumber) {
			break
		}
	}
	return titles
}

func (c *columns) startsWithHeader() (bool, error) {
	first, below := c.rows[0], c.rows[1:]
	if len(first.Cells) < 2 || hasLegend(c.Sheet) {
		return false, nil
	}
	if len(first.Cells[0]) == 0 && len(first.Cells) > 2 {
		return true, nil
	}
	from, to := endColumns(first.Cells)
	numbered := first.Any(delimited.IsNumber)
	if from >= 0 && !numbered {
		if len(below) == 0 {
			return len(first.Cells[from]) > 1 && !bytes.ContainsAny(first.Cells[from], "1"), nil
		}
		others := slices.DeleteFunc(slices.Clone(below), func(row delimited.Row) bool { return slices.EqualFunc(row.Cells, first.Cells, bytes.Equal) })
		if len(others) == 0 || len(others[0].Cells) <= max(from, to) {
			return true, nil
		}
		switch alike := sameShape(first.Cells[from], others[0].Cells[from]) && sameShape(first.Cells[to], others[0].Cells[to]); {
		case c.wordAboveNumbers(2, len(first.Cells)):
			return true, nil
		case !recurs(c.rows[:1], others):
			return !alike || len(first.Cells[from]) == 1, nil
		case alike || len(first.Cells[from]) == 1:
			return false, nil
		}
		return false, c.ambiguous("its names are usual for columns, yet come up again as nodes")
	}
	switch {
	case len(below) == 0:
		return false, nil
	case !numbered && c.wordAboveNumbers(0, len(first.Cells)) && (c.wordAboveNumbers(2, len(first.Cells)) || !recurs(c.rows[:1], below)):
		return true, nil
	case c.numericIDs(1) && (delimited.IsWord(first.Cells[0]) || delimited.IsWord(first.Cells[1])) && (len(below) > 1 || !recurs(c.rows[:1], below)):
		return false, c.ambiguous("it has text above numbers, but also a number")
	case delimited.NumbersColumns(first.Cells) && c.Separator != delimited.Blank && !slices.ContainsFunc(below, func(row delimited.Row) bool {
		return slices.ContainsFunc(row.Cells[:min(2, len(row.Cells))], delimited.IsNumber)
	}):
		return true, nil // pandas numbers the columns that have no names
	}
	c.doubt = !numbered && len(below[0].Cells) > 1 && !(sameShape(first.Cells[0], below[0].Cells[0]) && sameShape(first.Cells[1], below[0].Cells[1]))
	return false, nil
}

func (c *columns) ambiguous(why string) error {
	first := c.rows[0]
	return scan.Errorf(c.Text, first.Start, "%s could be a header or an edge: %s; say --header or --no-header", scan.Quote(bytes.TrimSpace(c.Text[first.Start:first.End])), why)
}

// wordAboveNumbers reports whether the first row has text above a column of numbers, among some columns.
func (c *columns) wordAboveNumbers(lo, hi int) bool {
	first := c.rows[0]
	for column := lo; column < hi; column++ {
		numbers, words := 0, 0
		for _, row := range c.rows[1:] {
			if column >= len(row.Cells) || bytes.Equal(row.Cells[column], first.Cells[column]) {
				continue
			}
			if delimited.IsNumber(row.Cells[column]) {
				numbers++
			} else if delimited.IsWord(row.Cells[column]) {
				words++
			}
		}
		if numbers > 0 && words == 0 && delimited.IsWord(first.Cells[column]) {
			return true
		}
	}
	return false
}

// sameShape reports whether two names look as if one scheme made them: "a" and "b", or "n1" and "n23".
func sameShape(a, b []byte) bool {
	if utf8.RuneCount(a) == 1 && utf8.RuneCount(b) == 1 {
		return delimited.IsNumber(a) == delimited.IsNumber(b)
	}
	withoutDigits := func(name []byte) []byte {
		return bytes.Map(func(c rune) rune {
			if unicode.IsDigit(c) {
				return -1
			}
			return c
		}, name)
	}
	return bytes.Equal(withoutDigits(a), withoutDigits(b))
}

// weightColumn returns the column of the weights, or -1. Among several with
// other names there is no telling, which the second result reports.
func (c *columns) weightColumn() (column int, several bool) {
	for _, usual := range []string{"weight", "weights", "w", "wt", "value"} {
		if column := slices.IndexFunc(c.header, func(name []byte) bool { return strings.EqualFold(string(name), usual) }); column >= 0 {
			return column, false
		}
	}
	column = -1
	for _, row := range c.rows {
		for k := max(c.from, c.to) + 1; k < len(row.Cells); k++ {
			if _, found := dictionaryWeight(row.Cells[k]); !found && !delimited.IsNumber(row.Cells[k]) || k == column {
				continue
			}
			if column >= 0 {
				return min(column, k), c.header != nil
			}
			column = k
		}
	}
	return column, false
}

// dictionaryWeight finds the weight in what NetworkX writes after an edge: {'weight': 4}.
func dictionaryWeight(cell []byte) (weight []byte, found bool) {
	if len(cell) == 0 || cell[0] != '{' {
		return nil, false
	}
	if _, weight, found = bytes.Cut(cell, []byte("'weight':")); !found {
		return []byte("1"), false
	}
	if end := bytes.IndexAny(weight, ",)}"); end >= 0 {
		weight = weight[:end]
	}
	return bytes.TrimSpace(weight[bytes.IndexByte(weight, '(')+1:]), true // NumPy prints np.float64(0.5)
}
