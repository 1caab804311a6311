package graphio

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gossipcalc/gossipcalc/topologies"
)

// describe prints a graph as "nodes | edges", by name and in order.
func describe(g *topologies.Graph) string {
	var words []string
	for node := range g.Nodes() {
		words = append(words, g.Name(node))
	}
	words = append(words, "|")
	link := "-"
	if g.Directed() {
		link = ">"
	}
	for edge := range g.All() {
		word := g.Name(edge.From) + link + g.Name(edge.To)
		if isWeighted(g) {
			word += fmt.Sprint(":", edge.Weight)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// A sample is a small file, and the graph that it holds or a part of the error that refuses it.
type sample struct {
	name, text string
	options    Options
	want       string
}

func (s sample) read() (*Result, error) {
	return ReadFrom(strings.NewReader(s.text), s.name, s.options)
}

var (
	plain    = Options{}
	weighted = Options{Weighted: true}
	directed = Options{Directed: true}
	asEdges  = Options{Format: "edgelist"}
	headed   = Options{Header: HeaderPresent}
	headless = Options{Header: HeaderAbsent}
)

func TestAccepted(t *testing.T) {
	for _, s := range accepted {
		result, err := s.read()
		if err != nil {
			t.Errorf("%s: %v", s.name, err)
		} else if got := describe(result.Graph); got != s.want {
			t.Errorf("%s: got %q, want %q", s.name, got, s.want)
		}
	}
}

func TestRefused(t *testing.T) {
	for _, s := range refused {
		result, err := s.read()
		if err == nil {
			t.Errorf("%s: read as %q; want an error with %q", s.name, describe(result.Graph), s.want)
		} else if message := err.Error(); !strings.Contains(message[len(s.name):], s.want) || !strings.HasPrefix(message, s.name+": ") || strings.Contains(message, "\n") {
			t.Errorf("%s: got %q, want one line with the file's name and %q", s.name, message, s.want)
		}
	}
}

func TestNotes(t *testing.T) {
	for _, s := range []sample{
		{"clean.edges", "5 1\n1 2\n", plain, ""},
		{"repeats.edges", "a b\nb a\na b\nb c\nc c\n", plain, "merged 2 repeated or opposite edges; dropped 1 loop; mirrored 1 one-way arc (--directed keeps directions)"},
		{"extras.csv", "Links\nfrom,to,weight,kind\na,b,2,x\n", plain, `skipped 1 title line; took "from,to,weight,kind" as a header; ignored 1 other column; ignored the edge weights (--weighted uses them)`},
		{"case.edges", "Ann Bo\nBo ann\n", plain, `kept similar names, such as "Ann" and "ann", as different nodes`},
		{"cut.txt", "# Nodes: 9 Edges: 8\n1 2\n", plain, "found only 1 of the 8 edges that a comment announces: the file may be truncated"},
		{"symmetric.csv", "0,1,1\n1,0,1\n1,1,0\n", plain, ""},
		{"arcs.dot", "digraph { a -> b }", plain, "mirrored 1 one-way arc (--directed keeps directions)"},
		{"edges.dot", "graph { a -- b }", directed, "took each undirected edge as two arcs"},
		{"partial.dot", "graph { a -- b [weight=2]; b -- c }", weighted, "gave the weight 1 to 1 edge without one"},
		{"zero.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0\n", plain, "kept 1 edge that the file stores with the value 0; ignored the edge weights (--weighted uses them)"},
		{"nodes.graph", "2 1 10\n7 2\n8 1\n", plain, "ignored the node weights"},
	} {
		result, err := s.read()
		if err != nil {
			t.Errorf("%s: %v", s.name, err)
		} else if got := strings.Join(result.Notes, "; "); got != s.want {
			t.Errorf("%s: got %q, want %q", s.name, got, s.want)
		}
	}
}
