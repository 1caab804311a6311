package graphio

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gossipcalc/gossipcalc/internal/files"
	"github.com/gossipcalc/gossipcalc/topologies"
)

func isDOT(text []byte) bool {
	l := &dotLexer{text: text}
	l.next()
	_, ok := l.heading()
	// NetworkX writes an edge from a node named "graph" as "graph b {}".
	return ok && l.kind == '{' && !bytes.HasPrefix(text[l.at:], []byte("}")) && !bytes.HasPrefix(text[l.at:], []byte("'"))
}

// heading reads up to the brace that opens a graph.
func (l *dotLexer) heading() (directed, ok bool) {
	l.acceptKeyword("strict")
	if directed = l.acceptKeyword("digraph"); !directed && !l.acceptKeyword("graph") {
		return false, false
	}
	if l.isName() {
		l.next()
	}
	return directed, true
}

// Edges between groups, {a b} -- {c d}, may outnumber the bytes of the file by this much.
const maxGroupEdges = 5_000_000

// A dotParser reads DOT in one pass. gonum's parser builds a tree first, and
// recurses on it without a limit.
type dotParser struct {
	*draft
	dotLexer
	nodes    roster
	mentions []int32            // every use of a node in the open statements
	groups   map[string][]int32 // the mentions in each named subgraph
	budget   int
}

func readDOT(d *draft, file *files.File) error {
	p := &dotParser{draft: d, dotLexer: dotLexer{text: file.Data}, groups: map[string][]int32{}, budget: maxGroupEdges + 2*len(file.Data)}
	p.next()
	directed, ok := p.heading()
	if !ok {
		p.unexpected("graph or digraph")
	}
	link := "--"
	if d.direction = edges; directed {
		d.direction, link = arcs, "->"
	}
	if err := d.reserveMarkup(file.Data, link); err != nil {
		return err
	}
	if p.block(0, nil); p.kind == ';' {
		p.next()
	}
	if p.kind != dotEnd {
		p.fail("text follows the end of the graph; keep one graph a file")
	}
	if p.err != nil {
		return p.err
	}
	d.nameNodes(p.nodes.names)
	return nil
}

// block reads statements in braces. The weight is the default for its edges, or nil.
func (p *dotParser) block(depth int, weight []byte) {
	if depth > maxDepth {
		p.fail("subgraphs nest more than %d deep", maxDepth)
	}
	for p.expect('{'); p.kind != '}' && p.kind != dotEnd; {
		switch {
		case p.accept(';'):
		case p.acceptKeyword("edge"):
			weight = p.attributes(weight)
		case p.acceptKeyword("node") || p.acceptKeyword("graph"):
			p.attributes(nil)
		default:
			p.statement(depth, weight)
		}
		if depth == 0 {
			p.mentions = p.mentions[:0]
		}
	}
	p.expect('}')
}

// attributes reads any lists in square brackets, and returns the weight that then holds.
func (p *dotParser) attributes(weight []byte) []byte {
	for p.accept('[') {
		for p.isName() {
			if key := p.name(); p.accept('=') {
				if value := p.name(); is(key, "weight") {
					weight = value
				}
			}
			_ = p.accept(',') || p.accept(';')
		}
		p.expect(']')
	}
	return weight
}

// statement reads a node, a subgraph, a chain of edges between such, or key = value.
func (p *dotParser) statement(depth int, weight []byte) {
	chain := append(make([][]int32, 0, 2), p.operand(depth, weight, true))
	for p.kind == dotLine || p.kind == dotArrow {
		if (p.kind == dotArrow) != (p.direction == arcs) {
			p.fail("a graph joins nodes with --, and a digraph with ->")
		}
		p.next()
		chain = append(chain, p.operand(depth, weight, false))
	}
	weight = p.attributes(weight)
	for k := 1; k < len(chain) && p.err == nil; k++ {
		p.connect(p.distinct(chain[k-1]), p.distinct(chain[k]), weight)
	}
}

// operand reads one side of an edge and returns its nodes, perhaps with repeats.
func (p *dotParser) operand(depth int, weight []byte, first bool) []int32 {
	start := len(p.mentions)
	if p.kind == '{' || p.acceptKeyword("subgraph") {
		name := ""
		if p.isName() {
			name = string(p.name())
		}
		if p.kind == '{' || name == "" {
			p.block(depth+1, weight)
		}
		if name == "" {
			return p.mentions[start:]
		}
		p.spend(len(p.mentions) - start)
		p.groups[name] = append(p.groups[name], p.mentions[start:]...)
		return p.groups[name]
	}
	for more := true; more; more = p.accept(',') {
		name := p.name()
		if first && p.accept('=') {
			p.name()
			break
		}
		p.mentions = append(p.mentions, p.nodes.node(name))
		for p.accept(':') { // a port
			p.name()
		}
	}
	return p.mentions[start:]
}

func (p *dotParser) spend(work int) {
	if p.budget -= work; p.budget < 0 {
		p.fail("groups of nodes expand to more than %d edges; list the edges one by one", maxGroupEdges)
	}
}

func (p *dotParser) distinct(nodes []int32) []int32 {
	if len(nodes) < 2 {
		return nodes
	}
	p.spend(len(nodes))
	return slices.Compact(slices.Sorted(slices.Values(nodes)))
}

func (p *dotParser) connect(sources, targets []int32, given []byte) {
	if p.spend(len(sources) * len(targets)); p.err != nil {
		return
	}
	for _, from := range sources {
		for _, to := range targets {
			weight, err := p.optionalWeight(given)
			if err != nil {
				p.fail("%w", err)
				return
			}
			p.add(from, to, weight)
		}
	}
}

func writeDOT(w io.Writer, g *topologies.Graph) error {
	ids, err := spellNames(g, "DOT", func(name string) (string, bool) {
		if isInteger(name) {
			return name, true
		}
		// DOT has no escape for a backslash, so one before a quote or a line end changes the name.
		id := strings.ReplaceAll(name, `"`, `\"`)
		l := &dotLexer{text: []byte(`"` + id + "\"\n")}
		l.next()
		return id, l.err == nil && string(l.value) == name && !strings.ContainsAny(name, "\r\x00")
	})
	if err != nil {
		return err
	}
	kind, link := "graph", `" -- "`
	if g.Directed() {
		kind, link = "digraph", `" -> "`
	}
	fmt.Fprintf(w, "strict %s {\n", kind)
	line := edgeLine{`  "`, link, "\";\n", `" [weight=`, "];\n", 'f'} // DOT's numerals have no exponent
	if err := cmp.Or(printNodes(w, ids, `  "`, "\";\n"), line.print(w, g, ids)); err != nil {
		return err
	}
	_, err = fmt.Fprint(w, "}\n")
	return err
}
