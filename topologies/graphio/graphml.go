package graphio

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/gossipcalc/gossipcalc/internal/files"
	"github.com/gossipcalc/gossipcalc/internal/scan"
	"github.com/gossipcalc/gossipcalc/topologies"
)

func isXML(text []byte) bool {
	start := strings.ToLower(string(opening(text)))
	for _, prefix := range []string{"<?xml", "<graphml", "<gexf", "<!--", "<!doctype", "<html"} {
		if strings.HasPrefix(start, prefix) {
			return true
		}
	}
	return false
}

// A graphMLParser goes by the local names of elements, so namespaces may be absent.
type graphMLParser struct {
	*draft
	decoder    *xml.Decoder
	depth      int
	nodes      declarations
	weightKeys map[string]bool // NetworkX declares one for each type of number
	fallback   []byte          // the default weight
	twoWay     []int           // the undirected edges
}

func readGraphML(d *draft, file *files.File) error {
	if err := d.reserveMarkup(file.Data); err != nil {
		return err
	}
	p := &graphMLParser{draft: d, decoder: xml.NewDecoder(bytes.NewReader(file.Data)), weightKeys: map[string]bool{}}
	p.decoder.CharsetReader = declaredCharset
	graphs := 0
	_, err := p.children(func(root xml.StartElement) error {
		if root.Name.Local != "graphml" {
			return p.errorf("this XML file is %s, not GraphML", scan.Quote(root.Name.Local))
		}
		_, err := p.children(func(element xml.StartElement) error {
			switch element.Name.Local {
			case "key":
				return p.key(element)
			case "graph":
				if graphs++; graphs > 1 {
					return p.errorf("a second graph starts; keep one graph a file")
				}
				return p.graph(element)
			}
			return p.skip(element)
		})
		return err
	})
	if err != nil {
		return err
	} else if graphs == 0 {
		return errors.New("this is not GraphML: it has no <graph> element")
	}
	if d.direction = edges; len(p.twoWay) < len(d.Ends)/2 {
		d.direction = arcs
		for _, edge := range p.twoWay {
			d.addReverse(edge)
		}
	}
	_, err = d.takeDeclared(&p.nodes)
	return err
}

func declaredCharset(name string, r io.Reader) (io.Reader, error) {
	switch strings.ToLower(name) {
	case "utf8", "utf-16", "utf-16le", "utf-16be", "ascii", "us-ascii": // the opener has decoded UTF-16
		return r, nil
	case "iso-8859-1", "latin1", "latin-1", "windows-1252", "cp1252":
		return charmap.Windows1252.NewDecoder().Reader(r), nil
	}
	return nil, errors.New("save the file as UTF-8")
}

func (p *graphMLParser) errorf(format string, args ...any) error {
	line, _ := p.decoder.InputPos()
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

// children calls visit, which must read it, for each child of the open element. It returns the element's own text.
func (p *graphMLParser) children(visit func(xml.StartElement) error) (text []byte, err error) {
	if p.depth++; p.depth > maxDepth {
		return nil, p.errorf("elements nest more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	for {
		token, err := p.decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, p.errorf("the XML is truncated or malformed: %s", scan.Quote(syntax.Msg))
		} else if err == io.EOF {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := visit(token); err != nil {
				return nil, err
			}
		case xml.CharData:
			text = append(text, bytes.TrimSpace(token)...)
		case xml.EndElement:
			return text, nil
		}
	}
}

func (p *graphMLParser) skip(xml.StartElement) error {
	_, err := p.children(p.skip)
	return err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name && a.Name.Space == "" {
			return a.Value
		}
	}
	return ""
}

func (p *graphMLParser) key(element xml.StartElement) error {
	id, name, domain := attribute(element, "id"), attribute(element, "attr.name"), attribute(element, "for")
	if !strings.EqualFold(name, "weight") && (name != "" || id != "weight") || domain != "edge" && domain != "all" && domain != "" {
		return p.skip(element)
	}
	p.weightKeys[id] = true
	_, err := p.children(func(child xml.StartElement) error {
		text, err := p.children(p.skip)
		if child.Name.Local == "default" {
			p.fallback = text
		}
		return err
	})
	return err
}

func (p *graphMLParser) graph(element xml.StartElement) error {
	directed := attribute(element, "edgedefault") == "directed"
	_, err := p.children(func(child xml.StartElement) error {
		switch child.Name.Local {
		case "node":
			return p.node(child)
		case "edge":
			return p.edge(child, directed)
		case "hyperedge":
			return p.errorf("hyperedges are not read; replace each by ordinary edges")
		}
		return p.skip(child)
	})
	return err
}

func (p *graphMLParser) node(element xml.StartElement) error {
	if id := attribute(element, "id"); id == "" {
		return p.errorf("the node has no id")
	} else if !p.nodes.declare([]byte(id)) {
		return p.errorf("two nodes have the id %s", scan.Quote(id))
	}
	_, err := p.children(p.nested)
	return err
}

// nested takes in the nodes and edges of a graph inside a node or an edge.
func (p *graphMLParser) nested(element xml.StartElement) error {
	if element.Name.Local != "graph" {
		return p.skip(element)
	}
	if len(p.notes) == 0 {
		p.note("flattened the nested graphs; a node that holds one stays a node")
	}
	return p.graph(element)
}

func (p *graphMLParser) edge(element xml.StartElement, directed bool) error {
	source, target := attribute(element, "source"), attribute(element, "target")
	if source == "" || target == "" {
		return p.errorf("the edge lacks its source or its target")
	}
	given := p.fallback
	_, err := p.children(func(child xml.StartElement) (err error) {
		if child.Name.Local != "data" || !p.weightKeys[attribute(child, "key")] {
			return p.nested(child)
		}
		given, err = p.children(p.skip)
		return err
	})
	if err != nil {
		return err
	}
	weight, err := p.optionalWeight(given)
	if err != nil {
		return p.errorf("%w", err)
	}
	if own := attribute(element, "directed"); own == "false" || own == "0" || own == "" && !directed {
		p.twoWay = append(p.twoWay, len(p.Ends)/2)
	}
	p.add(p.nodes.use([]byte(source)), p.nodes.use([]byte(target)), weight)
	return nil
}

func writeGraphML(w io.Writer, g *topologies.Graph) error {
	ids, err := spellNames(g, "GraphML", func(name string) (string, bool) {
		var id strings.Builder
		err := xml.EscapeText(&id, []byte(name))
		// EscapeText puts U+FFFD in place of what XML cannot hold.
		return id.String(), err == nil && utf8.ValidString(name) && strings.Count(id.String(), "\uFFFD") == strings.Count(name, "\uFFFD")
	})
	if err != nil {
		return err
	}
	fmt.Fprint(w, xml.Header, "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n")
	weighted, kind := isWeighted(g), "undirected"
	if weighted {
		fmt.Fprint(w, "  <key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n")
	}
	if g.Directed() {
		kind = "directed"
	}
	fmt.Fprintf(w, "  <graph edgedefault=\"%s\">\n", kind)
	for _, id := range ids {
		fmt.Fprintf(w, "    <node id=\"%s\"/>\n", id)
	}
	for edge := range g.All() {
		if weighted {
			fmt.Fprintf(w, "    <edge source=\"%s\" target=\"%s\"><data key=\"weight\">%v</data></edge>\n", ids[edge.From], ids[edge.To], edge.Weight)
		} else {
			fmt.Fprintf(w, "    <edge source=\"%s\" target=\"%s\"/>\n", ids[edge.From], ids[edge.To])
		}
	}
	_, err = fmt.Fprint(w, "  </graph>\n</graphml>\n")
	return err
}
