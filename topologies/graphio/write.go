package graphio

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gossipcalc/gossipcalc/internal/files"
	"github.com/gossipcalc/gossipcalc/internal/scan"
	"github.com/gossipcalc/gossipcalc/topologies"
)

// Write saves a graph with its names, weights and directions, in the format
// that the extension names: .edges, .graphml, .dot or their other spellings in
// Formats. It writes all or nothing, and refuses a graph that the format would
// change, such as one with isolated nodes as an edge list.
func Write(path string, g *topologies.Graph) error {
	extension := strings.ToLower(filepath.Ext(path))
	c := findCodec(func(c *codec) bool { return c.write != nil && c.hasExtension(extension) })
	if c == nil {
		return fmt.Errorf("cannot write %s: the name of a graph file ends in .edges, .graphml or .dot", path)
	}
	return files.Write(path, func(w io.Writer) error { return c.write(w, g) })
}

func isWeighted(g *topologies.Graph) bool {
	_, _, weights := g.Adjacency()
	return weights != nil
}

// spellNames returns the names of the nodes as a format spells them, or an error for one that it cannot.
func spellNames(g *topologies.Graph, format string, spell func(name string) (string, bool)) ([]string, error) {
	spelled, taken := make([]string, g.Nodes()), make(map[string]bool, g.Nodes())
	for node := range spelled {
		name, ok := g.Name(node), false
		if spelled[node], ok = spell(name); !ok || name == "" {
			return nil, fmt.Errorf("%s cannot hold the node name %s; rename the node or choose another format", format, scan.Quote(name))
		} else if taken[name] {
			return nil, fmt.Errorf("two nodes are both named %s", scan.Quote(name))
		}
		taken[name] = true
	}
	return spelled, nil
}
