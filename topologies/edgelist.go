package topologies

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/memory"
)

// Limits of a Graph, which indexes with 32 bits.
const (
	MaxNodes = 1 << 30
	MaxEdges = 1<<30 - 1
)

// An EdgeList describes a graph to build. It may hold loops and repeats.
type EdgeList struct {
	Nodes    int
	Ends     []int32               // edge k joins Ends[2k] to Ends[2k+1]
	Weights  []float64             // one positive number an edge, or nil
	Directed bool                  // whether i→j and j→i differ
	Name     func(node int) string // nil names nodes by their numbers
}

// Cleanup counts what it took to turn an edge list into a simple graph.
type Cleanup struct {
	MergedEdges  int // repeats of an earlier edge
	DroppedLoops int
	OneWayEdges  int // undirected edges that were listed in one direction only
}

// Add appends an unweighted edge.
func (l *EdgeList) Add(from, to int) { l.Ends = append(l.Ends, int32(from), int32(to)) }

// Graph builds the graph in linear time, dropping loops and merging repeats.
// Repeats of an edge with different weights are an error.
func (l *EdgeList) Graph() (*Graph, error) {
	if err := l.validate(); err != nil {
		return nil, err
	}
	// Grouping arcs by target and then by source leaves every row sorted.
	byTarget, loops := l.arcsByTarget()
	bySource := byTarget.transposed(l.Directed)
	g := &Graph{directed: l.Directed, name: l.Name, cleanup: Cleanup{DroppedLoops: loops}}
	if err := g.mergeRepeats(bySource, byTarget.arcs); err != nil {
		return nil, err
	}
	g.cleanup.MergedEdges = len(l.Ends)/2 - loops - g.Edges()
	return g, nil
}

func (l *EdgeList) validate() error {
	edges := len(l.Ends) / 2
	switch {
	case l.Nodes < 1:
		return errors.New("the graph has no nodes")
	case l.Nodes > MaxNodes || edges > MaxEdges:
		return fmt.Errorf("%d nodes and %d edges exceed the limits of %d and %d", l.Nodes, edges, MaxNodes, MaxEdges)
	case len(l.Ends)%2 != 0:
		return errors.New("the last edge has only one end")
	case l.Weights != nil && len(l.Weights) != edges:
		return fmt.Errorf("%d edges have %d weights", edges, len(l.Weights))
	}
	for _, end := range l.Ends {
		if uint32(end) >= uint32(l.Nodes) {
			return fmt.Errorf("an edge ends at node %d, outside 0 to %d", end, l.Nodes-1)
		}
	}
	for k, weight := range l.Weights {
		if from, to := int(l.Ends[2*k]), int(l.Ends[2*k+1]); from != to && !(weight > 0 && weight <= math.MaxFloat64) {
			named := Graph{name: l.Name}
			return fmt.Errorf("the edge from %q to %q has weight %g; weights must be positive and finite", named.Name(from), named.Name(to), weight)
		}
	}
	return nil
}

// arcRows groups arcs by one end. An arc is twice its other end, plus 1 if it
// is the mirror image of a listed edge.
type arcRows struct {
	offsets []int32
	arcs    []int32
	weights []float64
}

func (r *arcRows) allocate(weighted bool) {
	total := int(r.offsets[len(r.offsets)-1])
	r.arcs = memory.Make[int32](total)
	if weighted {
		r.weights = memory.Make[float64](total)
	}
}

func accumulate(counts []int32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

func (l *EdgeList) arcsByTarget() (rows arcRows, loops int) {
	ends, mirrored := l.Ends, !l.Directed
	rows.offsets = memory.Make[int32](l.Nodes + 1)
	for k := 0; k+1 < len(ends); k += 2 {
		if ends[k] == ends[k+1] {
			loops++
			continue
		}
		rows.offsets[ends[k+1]+1]++
		if mirrored {
			rows.offsets[ends[k]+1]++
		}
	}
	accumulate(rows.offsets)
	rows.allocate(l.Weights != nil)
	next := slices.Clone(rows.offsets)
	place := func(row, arc int32, edge int) {
		rows.arcs[next[row]] = arc
		if rows.weights != nil {
			rows.weights[next[row]] = l.Weights[edge]
		}
		next[row]++
	}
	for k := 0; k+1 < len(ends); k += 2 {
		if from, to := ends[k], ends[k+1]; from != to {
			place(to, 2*from, k/2)
			if mirrored {
				place(from, 2*to+1, k/2)
			}
		}
	}
	return rows, loops
}

func (r arcRows) transposed(directed bool) arcRows {
	t := arcRows{offsets: r.offsets}
	if directed {
		t.offsets = memory.Make[int32](len(r.offsets))
		for _, arc := range r.arcs {
			t.offsets[arc>>1+1]++
		}
		accumulate(t.offsets)
	}
	t.allocate(r.weights != nil)
	next := slices.Clone(t.offsets)
	for row := range int32(len(r.offsets) - 1) {
		for k := r.offsets[row]; k < r.offsets[row+1]; k++ {
			arc := r.arcs[k]
			at := next[arc>>1]
			next[arc>>1]++
			t.arcs[at] = 2*row + arc&1
			if t.weights != nil {
				t.weights[at] = r.weights[k]
			}
		}
	}
	return t
}

// mergeRepeats fills the graph from sorted rows, writing its neighbours into space.
func (g *Graph) mergeRepeats(rows arcRows, space []int32) error {
	g.offsets = memory.Make[int32](len(rows.offsets))
	var kept, twoWay int32
	for node := range g.Nodes() {
		last, directions := int32(-1), 0
		for k := rows.offsets[node]; k < rows.offsets[node+1]; k++ {
			neighbor, direction := rows.arcs[k]>>1, 1<<(rows.arcs[k]&1)
			if neighbor != last {
				space[kept], last, directions = neighbor, neighbor, direction
				if rows.weights != nil {
					rows.weights[kept] = rows.weights[k]
				}
				kept++
				continue
			}
			if rows.weights != nil && rows.weights[k] != rows.weights[kept-1] {
				return fmt.Errorf("the edge between %q and %q is listed with weights %g and %g; give it one weight",
					g.Name(node), g.Name(int(neighbor)), rows.weights[kept-1], rows.weights[k])
			}
			if directions&direction == 0 {
				directions |= direction
				twoWay++
			}
		}
		g.offsets[node+1] = kept
	}
	g.neighbors = space[:kept]
	if rows.weights != nil {
		g.weights = rows.weights[:kept]
	}
	if !g.directed {
		g.cleanup.OneWayEdges = int(kept-twoWay) / 2
	}
	return nil
}
