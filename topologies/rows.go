package topologies

import (
	"fmt"

	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// rowGrain is how many nodes a thread takes at a time.
const rowGrain = 2048

// fromRows builds a graph from a function that appends a node's neighbours, in
// increasing order, to an empty row. It asks for every row twice, first for
// its length, and so needs no memory but the graph's.
func fromRows(nodes int64, neighbors func(row []int32, node int) []int32) (*Graph, error) {
	n := int(nodes)
	g := &Graph{offsets: memory.Make[int32](n + 1)}
	parallel.Ranges(n, rowGrain, func(lo, hi int) {
		var row []int32
		for node := lo; node < hi; node++ {
			row = neighbors(row[:0], node)
			g.offsets[node+1] = int32(len(row))
		}
	})
	var arcs int64
	for i, degree := range g.offsets {
		arcs += int64(degree)
		g.offsets[i] = int32(arcs)
	}
	if err := checkArcs(arcs); err != nil {
		return nil, err
	}
	g.neighbors = memory.Make[int32](int(arcs))
	parallel.Ranges(n, rowGrain, func(lo, hi int) {
		for node := lo; node < hi; node++ {
			neighbors(g.neighbors[g.offsets[node]:g.offsets[node]:g.offsets[node+1]], node)
		}
	})
	return g, nil
}

// fromEnds builds a family's graph from a list of edges.
func fromEnds(nodes int64, ends []int32) (*Graph, error) {
	if err := checkArcs(int64(len(ends))); err != nil {
		return nil, err
	}
	g := (&EdgeList{Nodes: int(nodes), Ends: ends}).sorted()
	g.cleanup = Cleanup{}
	return g, nil
}

// checkArcs catches a random graph that came out larger than expected.
func checkArcs(arcs int64) error {
	if arcs > 2*MaxEdges {
		return fmt.Errorf("%d edges exceed the limit of %d", arcs/2, MaxEdges)
	}
	return nil
}

// appendRange appends the nodes lo to hi-1.
func appendRange(row []int32, lo, hi int) []int32 {
	for node := lo; node < hi; node++ {
		row = append(row, int32(node))
	}
	return row
}

// appendClique appends the nodes lo to hi-1 but for one of them.
func appendClique(row []int32, lo, hi, except int) []int32 {
	return appendRange(appendRange(row, lo, except), except+1, hi)
}

// appendShifts appends node+shift modulo n for increasing shifts below n.
func appendShifts(row []int32, node, n int, shifts []int) []int32 {
	wrap := len(shifts)
	for wrap > 0 && node+shifts[wrap-1] >= n {
		wrap--
	}
	for _, shift := range shifts[wrap:] {
		row = append(row, int32(node+shift-n))
	}
	for _, shift := range shifts[:wrap] {
		row = append(row, int32(node+shift))
	}
	return row
}

// pairs returns n(n-1)/2 without overflow.
func pairs(n int64) float64 { return float64(n) * float64(n-1) / 2 }
