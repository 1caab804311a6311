package topologies

import (
	"github.com/gossipcalc/gossipcalc/internal/kernel"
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
	offsets, neighbors, room := g.offsets, g.neighbors, len(queue)
	tail := 1
	for head := 0; head < tail && tail < room; head++ {
		if head+16 < tail {
			kernel.Prefetch(&offsets[queue[head+16]])
			kernel.Prefetch(&neighbors[min(int(offsets[queue[head+8]]), len(neighbors)-1)])
		}
		node := queue[head]
		level := depth[node] + 1
		for _, neighbor := range neighbors[offsets[node]:offsets[node+1]] {
			if depth[neighbor] == unreached {
				depth[neighbor], queue[tail] = level, neighbor
				tail++
			}
		}
	}
	return tail
}
