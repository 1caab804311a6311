package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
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
		if isInteger(name) {
			return name, true
		}
		if numbered = false; strings.ContainsFunc(name, unicode.IsSpace) {
			separator = "\t"
		}
		return name, !strings.ContainsAny(name, "#\t\r\n") // NetworkX cuts a line at any #
	})
	if err != nil {
		return err
	}
	linked := make([]bool, g.Nodes())
	for node := range linked {
		for _, to := range g.Neighbors(node) {
			linked[node], linked[to] = true, true
		}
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
	legend := "# source" + separator + "target"
	if isWeighted(g) {
		legend += separator + "weight"
	}
	fmt.Fprintln(w, legend)
	return edgeLine{"", separator, "\n", separator, "\n", 'g'}.print(w, g, names)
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
