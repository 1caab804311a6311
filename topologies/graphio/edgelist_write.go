package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gossipcalc/gossipcalc/internal/files"
	"github.com/gossipcalc/gossipcalc/internal/scan"
	"github.com/gossipcalc/gossipcalc/topologies"
)

// writeEdgeList separates cells by a space, or by a tab if some name has a space.
func writeEdgeList(w io.Writer, g *topologies.Graph) error {
	separator, numbered := " ", true
	names, err := spellNames(g, "an edge list", func(name string) (string, bool) {
		if strings.ContainsFunc(name, unicode.IsSpace) {
			separator = "\t"
		}
		value, _ := plainInteger(name)
		numbered = numbered && value == name
		return name, !strings.ContainsAny(name, "#\t\r\n") // NetworkX cuts a line at any #
	})
	if err != nil {
		return err
	}
	linked := make([]bool, g.Nodes())
	for edge := range g.All() {
		linked[edge.From], linked[edge.To] = true, true
	}
	if node := slices.Index(linked, false); node >= 0 {
		return fmt.Errorf("an edge list would lose node %s, which has no edges; write .graphml or .dot", scan.Quote(names[node]))
	}
	if numbered {
		return printEdges(w, g, names, separator)
	}
	// An edge list has no quoting that other programs know, so see that the names come back.
	var text bytes.Buffer
	if err := printEdges(&text, g, names, separator); err != nil {
		return err
	}
	if !readsBack(text.Bytes(), g, names) {
		return errors.New("an edge list would not keep these node names apart; write .graphml or .dot")
	}
	_, err = text.WriteTo(w)
	return err
}

func printEdges(w io.Writer, g *topologies.Graph, names []string, separator string) error {
	weighted := isWeighted(g)
	line := []byte("# source" + separator + "target")
	if weighted {
		line = append(line, separator+"weight"...)
	}
	for edge := range g.All() {
		line = append(append(append(append(line, '\n'), names[edge.From]...), separator...), names[edge.To]...)
		if weighted {
			line = strconv.AppendFloat(append(line, separator...), edge.Weight, 'g', -1, 64)
		}
		if _, err := w.Write(line); err != nil {
			return err
		}
		line = line[:0]
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func readsBack(text []byte, g *topologies.Graph, names []string) bool {
	d, file := &draft{options: Options{Weighted: isWeighted(g)}}, &files.File{Data: text}
	if _, err := file.Text(); err != nil || readEdgeList(d, file) != nil || len(d.Ends) != 2*g.Edges() {
		return false
	}
	ends := d.Ends
	for edge := range g.All() {
		if d.Name(int(ends[0])) != names[edge.From] || d.Name(int(ends[1])) != names[edge.To] {
			return false
		}
		ends = ends[2:]
	}
	return true
}
