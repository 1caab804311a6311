package graphio

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gossipcalc/gossipcalc/internal/delimited"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/scan"
)

// takeNames reads a sheet whose ids are any text. Since any text will do, it
// looks hard for signs that the text is not what the user meant.
func (d *draft) takeNames(s *edgeSheet) error {
	needed := 2*float64(len(s.Text)) + 64*float64(s.lines)
	if err := memory.Check(d.options.MaxMemory, "the graph", needed); err != nil {
		return err
	}
	if s.weight >= 0 {
		d.Weights = memory.Make[float64](s.lines)
	}
	blocks, marks := make([]namedRows, len(s.blocks)), make([]delimited.Numbers, len(s.blocks))
	counts, err := scan.Parse(s.blocks, func(k int, block scan.Block) (_ int, err error) {
		blocks[k], err = d.scanNames(s, block, &marks[k])
		return len(blocks[k].starts), err
	})
	if err != nil {
		return err
	}
	d.Ends, d.Weights = memory.Make[int32](2 * s.lines)[:0], scan.Pack(d.Weights, 1, s.blocks, counts)
	var nodes roster
	var firstSeen []int // the offset of the row that brought each node
	marked, commented := -1, s.Legend != nil
	for _, block := range blocks {
		for k, end := range block.ends {
			if k%256 == 0 {
				if err := memory.Check(d.options.MaxMemory, "the graph", needed+rosterBytes*float64(len(nodes.names))); err != nil {
					return err
				}
				nodes.warm(block.ends[k:min(k+256, len(block.ends))])
			}
			node := nodes.hashedNode(block.names[:end.length], end.hash)
			block.names = block.names[end.length:]
			if d.Ends = append(d.Ends, node); int(node) == len(firstSeen) {
				firstSeen = append(firstSeen, block.starts[k/2])
			}
		}
		marked, commented = max(marked, block.marked), commented || block.commented
	}
	if len(d.Ends) == 0 {
		return errNoEdges
	}
	if marked >= 0 && commented {
		return scan.Errorf(s.Text, marked, "a name starts with # or %%, as comments do, so lines may have been lost; put names in double quotes")
	}
	if s.guessed && (nodes.has(s.header[s.from]) || nodes.has(s.header[s.to])) {
		return s.ambiguous(s.headerRow, namesRecur)
	}
	names, err := d.mergeSpellings(s, nodes.names, firstSeen)
	if err != nil {
		return err
	}
	d.nameNodes(names)
	return s.CheckMarks(marks...)
}

// namedRows are the edges of a block, before their nodes have numbers.
type namedRows struct {
	names     []byte // of both ends of each edge, one after another
	ends      []mention
	starts    []int // the offset of each edge's row
	marked    int   // that of the last row with a name that starts as a comment does, or -1
	commented bool
}

func (d *draft) scanNames(s *edgeSheet, block scan.Block, marks *delimited.Numbers) (namedRows, error) {
	b := namedRows{names: make([]byte, 0, block.End-block.Start), ends: make([]mention, 0, 2*block.Lines), starts: make([]int, 0, block.Lines), marked: -1}
	rows, insists := s.Scan(block.Start, block.End), d.insists()
	for rows.Next() {
		if s.header != nil && slices.EqualFunc(rows.Cells, s.header, bytes.Equal) {
			continue // files that were joined repeat their header
		}
		from, to, err := s.ends(rows)
		if err != nil {
			return b, err
		}
		if !insists && s.looksSplit(rows.Cells) {
			return b, scan.Errorf(s.Text, rows.Start, "the row has %d cells, so a name may have been split; put names in double quotes or, to ignore the extra cells, say --input-format edgelist", len(rows.Cells))
		}
		if s.weight >= 0 {
			if d.Weights[block.Before+len(b.starts)], err = s.parseWeight(rows, marks); err != nil {
				return b, err
			}
		}
		b.names, b.starts = append(append(b.names, from...), to...), append(b.starts, rows.Start)
		b.ends = append(b.ends, mention{hashName(from), uint32(len(from))}, mention{hashName(to), uint32(len(to))})
		if (to[0] == '#' || to[0] == '%') && bytes.IndexByte(s.Text[rows.Start:rows.End], '"') < 0 {
			b.marked = rows.Start
		}
	}
	b.commented = rows.Comment != nil
	return b, rows.Err
}

// looksSplit reports whether a row has more cells than it should, as when a name holds the separator.
func (s *edgeSheet) looksSplit(cells [][]byte) bool {
	if s.Separator != delimited.Blank && len(s.header) > 1 {
		return len(cells) > max(len(s.header), s.Width) || len(cells) > len(s.header) && delimited.IsWord(cells[len(cells)-1])
	}
	if endsWithDictionary(cells) {
		return len(cells) > 3
	}
	// Without a header, nothing says that words after the first two are not parts of names.
	if s.Separator == delimited.Blank && len(s.header) != len(cells) && len(cells) > 2 {
		if delimited.IsWord(cells[2]) && (delimited.IsWord(cells[0]) || delimited.IsWord(cells[1]) && bytes.IndexByte(cells[1], ':') < 0) {
			return true
		}
	}
	return len(cells) > max(2, s.Width) && delimited.IsWord(cells[2])
}

// mergeSpellings makes one node of 7, 07 and 7.0 if all ids are integers, and refuses stray text among them.
func (d *draft) mergeSpellings(s *edgeSheet, names []string, firstSeen []int) ([]string, error) {
	if !slices.ContainsFunc(names, func(name string) bool { value, _ := plainInteger(name); return value != name }) {
		return names, nil
	}
	var values roster
	var kept []string
	var others []int32
	merged := make([]int32, len(names))
	for node, name := range names {
		value, ok := plainInteger(name)
		if !ok {
			number, rounded, whole := floatInteger([]byte(name))
			if rounded && len(others) == 0 && !slices.ContainsFunc(names, func(name string) bool { return delimited.IsWord([]byte(name)) }) {
				return nil, scan.Errorf(s.Text, firstSeen[node], "the id %s has been rounded, so nodes may have run together; save ids as text or as integers", scan.Quote(name))
			}
			if !whole || rounded {
				others = append(others, int32(node))
				continue
			}
			value = strconv.FormatInt(number, 10)
			name = value
		}
		if merged[node] = values.node([]byte(value)); int(merged[node]) == len(kept) {
			kept = append(kept, name)
		}
	}
	if len(others) > 0 {
		if err := d.refuseStrays(s, names, others, firstSeen); err != nil {
			return nil, err
		}
		return d.mergeLookalikes(names), nil
	}
	d.renumber(merged)
	return kept, nil
}

// mergeLookalikes makes one node of names that print alike: an accent may be a
// character of its own, and a space may be a non-breaking one. Names that
// differ in case stay apart, with a note.
func (d *draft) mergeLookalikes(names []string) []string {
	if slices.ContainsFunc(names, func(name string) bool { return printed(name) != name }) {
		var forms roster
		var kept []string
		merged := make([]int32, len(names))
		for node, name := range names {
			if merged[node] = forms.node([]byte(printed(name))); int(merged[node]) == len(kept) {
				kept = append(kept, name)
			}
		}
		d.renumber(merged)
		d.noteCount("merged %s with another that prints alike", len(names)-len(kept), "name")
		names = kept
	}
	loose := func(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSuffix(name, "."))) }
	if slices.ContainsFunc(names, func(name string) bool { return loose(name) != name }) {
		first := make(map[string]string, len(names))
		for _, name := range names {
			if other, found := first[loose(name)]; found {
				d.note("kept similar names, such as %s and %s, as different nodes", scan.Quote(other), scan.Quote(name))
				break
			}
			first[loose(name)] = name
		}
	}
	return names
}

func printed(name string) string { return strings.ReplaceAll(norm.NFC.String(name), "\u00a0", " ") }

// refuseStrays looks at the ids that are not integers.
func (d *draft) refuseStrays(s *edgeSheet, names []string, others []int32, firstSeen []int) error {
	numbered := len(others) < len(names)
	words := slices.ContainsFunc(others, func(node int32) bool { return delimited.IsWord([]byte(names[node])) })
	for _, node := range others {
		name := []byte(names[node])
		switch last := name[len(name)-1]; {
		case !words && delimited.IsMissing(name):
			return scan.Errorf(s.Text, firstSeen[node], "%s stands where the id of a node should be", scan.Quote(name))
		case (name[0] == '[') != (last == ']') && bytes.Count(name, []byte("[")) != bytes.Count(name, []byte("]")) && !d.insists():
			return scan.Errorf(s.Text, firstSeen[node], "%s is part of a printed list; remove the brackets or, if it is a name, say --input-format edgelist", scan.Quote(name))
		case numbered && !words && !d.insists() && delimited.IsNumber(name):
			return scan.Errorf(s.Text, firstSeen[node], "the fraction %s stands among whole ids; if it does name a node, say --input-format edgelist", scan.Quote(name))
		case numbered && (last == ';' || last == ',') && delimited.IsNumber(name[:len(name)-1]),
			s.Separator == delimited.Blank && (last == ';' || last == ',' || string(name) == "--" || string(name) == "->"),
			numbered && bytes.ContainsAny(name, " \t") && len(bytes.Trim(name, "0123456789 \t")) == 0:
			return scan.Errorf(s.Text, firstSeen[node], "%s is no name of a node; use one separator throughout, and only between cells", scan.Quote(name))
		case numbered && bytes.IndexByte(name, ':') > 0 && len(bytes.Trim(name, "0123456789:.+-e")) == 0 && s.Separator == delimited.Blank && !d.insists():
			return scan.Errorf(s.Text, firstSeen[node], "%s looks like LIBSVM data, not a node; if it is one, say --input-format edgelist", scan.Quote(name))
		}
	}
	// One row of text among many of numbers is a footer or a second header.
	if at := firstSeen[others[0]]; numbered && len(others) <= 2 && firstSeen[others[len(others)-1]] == at && len(d.Ends) > 6 && !d.insists() && at != s.rows[0].Start {
		mentions := 0
		for _, end := range d.Ends {
			if slices.Contains(others, end) {
				mentions++
			}
		}
		if mentions == len(others) {
			return scan.Errorf(s.Text, at, "%s is the only text among numbered nodes; remove the line or, if it is an edge, say --input-format edgelist", scan.Quote(names[others[0]]))
		}
	}
	return nil
}
