package graphio

import (
	"fmt"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/scan"
)

// maxDepth limits nesting in GML, GraphML and DOT. Real files stay under 10.
const maxDepth = 100

// declarations tracks the nodes of GML and GraphML, in which each is declared
// once, before or after the edges that use it.
type declarations struct {
	roster
	order    []int32 // the nodes as they were declared
	declared []bool
}

// declare reports whether the id is new.
func (n *declarations) declare(id []byte) bool {
	node := n.use(id)
	if n.declared[node] {
		return false
	}
	n.declared[node], n.order = true, append(n.order, node)
	return true
}

func (n *declarations) use(id []byte) int32 {
	node := n.node(id)
	if int(node) == len(n.declared) {
		n.declared = append(n.declared, false)
	}
	return node
}

// takeDeclared gives the draft its nodes, and returns what nameNodes does.
func (d *draft) takeDeclared(n *declarations) (renumbered []int32, err error) {
	if node := slices.Index(n.declared, false); node >= 0 {
		return nil, fmt.Errorf("an edge ends at %s, but no node has that id", scan.Quote(n.names[node]))
	}
	ids, positions := make([]string, len(n.order)), make([]int32, len(n.order))
	for position, node := range n.order {
		ids[position], positions[node] = n.names[node], int32(position)
	}
	d.renumber(positions)
	return d.nameNodes(ids), nil
}

// optionalWeight parses the weight of an edge in a format where it may have none, and then weighs 1.
func (d *draft) optionalWeight(text []byte) (float64, error) {
	if text == nil {
		d.weightless++
		return 1, nil
	}
	d.hasWeights = true
	weight, ok := scan.Number(text)
	if !ok && d.options.Weighted {
		return 0, fmt.Errorf("the weight %s is not a finite number", scan.Quote(text))
	}
	return weight, nil
}
