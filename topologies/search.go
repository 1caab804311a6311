package topologies

import (
	"runtime"

	"github.com/gossipcalc/gossipcalc/internal/memory"
)

// A Search is a breadth-first traversal of every component of a graph, taken
// without its directions. Neighbours are close together in its order.
type Search struct {
	Order  []int32 // the nodes as they were reached
	Depth  []int32 // each node's distance from the first node of its component
	Starts []int   // component c is Order[Starts[c]:Starts[c+1]]
}

// Search returns the graph's traversal, which is computed once and shared.
func (g *Graph) Search() *Search {
	g.searchOnce.Do(func() {
		if g.directed {
			g.search = g.Undirected().Search()
			return
		}
		n := g.Nodes()
		s := &Search{Order: memory.Make[int32](n), Depth: memory.Make[int32](n), Starts: []int{0}}
		markUnreached(s.Depth)
		reached := 0
		for root := 0; reached < n; root++ {
			if s.Depth[root] == unreached {
				reached += g.spread(root, s.Depth, s.Order[reached:])
				s.Starts = append(s.Starts, reached)
			}
		}
		g.search = s
	})
	return g.search
}

// Distances returns the number of hops from a node to every node, or -1 where there is no path.
func (g *Graph) Distances(from int) []int32 {
	depth := memory.Make[int32](g.Nodes())
	markUnreached(depth)
	g.spread(from, depth, memory.Make[int32](g.Nodes()))
	return depth
}

const unreached = -1

func markUnreached(depth []int32) {
	for i := range depth {
		depth[i] = unreached
	}
}

// spread searches from root through unreached nodes, lists them in queue and
// returns their number. The queue has a place for each unreached node.
func (g *Graph) spread(root int, depth, queue []int32) int {
	queue[0], depth[root] = int32(root), 0
	var space batch
	head, tail := 0, 1
	for level := uint32(1); head < tail && tail < len(queue); level++ {
		for end := tail; head < end && tail < len(queue); {
			taken, neighbors := space.gather(g.offsets, g.neighbors, queue[head:min(end, head+batchRows)])
			head, tail = head+taken, visit(neighbors, level, depth, queue, tail)
		}
	}
	return tail
}

const batchRows, shortRow = 32, 16

// A batch joins short rows into a long one. A loop for each row would end in a
// mispredicted branch, which costs more than the row and keeps cache misses from overlapping.
type batch [batchRows * shortRow]int32

// gather returns the neighbours of the first nodes, and how many nodes it took.
func (b *batch) gather(offsets, neighbors, nodes []int32) (taken int, joined []int32) {
	var loaded int32 // a loop this short has all its cache misses at once
	for _, node := range nodes {
		loaded |= offsets[node]
	}
	runtime.KeepAlive(loaded)
	filled := 0
	for _, node := range nodes {
		lo, hi := int(offsets[node]), int(offsets[node+1])
		if hi-lo > shortRow || lo+shortRow > len(neighbors) || len(nodes) == 1 {
			if taken == 0 {
				return 1, neighbors[lo:hi]
			}
			break
		}
		row := [shortRow]int32(neighbors[lo:])
		*(*[shortRow]int32)(b[filled:]) = row
		taken, filled = taken+1, filled+hi-lo
	}
	return taken, b[:filled]
}

// visit puts the unreached nodes at a level and in the queue, whose new length it returns.
// It has no branch on the data. Inlined, it would run out of registers.
//
//go:noinline
func visit(nodes []int32, level uint32, depth, queue []int32, tail int) int {
	for _, node := range nodes {
		if uint(tail) >= uint(len(queue)) {
			break
		}
		before := uint32(depth[node]) // unreached is the greatest
		depth[node], queue[tail] = int32(min(before, level)), node
		tail += int(before >> 31)
	}
	return tail
}
