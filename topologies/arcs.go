package topologies

import (
	"math/bits"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// sortArcs fills the adjacency lists from the ends of edges. It deals the arcs
// into bands of nodes, so that each band is sorted on its own thread and inside
// the cache. The lists go into space, which may be ends, or nil to allocate.
func (g *Graph) sortArcs(n int, ends, space []int32) Cleanup {
	shift := uint(max(bits.Len(uint(n))-8, 8)) // at most 256 bands
	arcs, starts := dealArcs(ends, !g.directed, shift, (n-1)>>shift+1)
	if space == nil {
		space = memory.Make[int32](len(arcs))
	}
	g.offsets = memory.Make[int32](n + 1)
	bands := parallel.Map(n, 1<<shift, func(lo, hi int) band {
		first, end := starts[lo>>shift], starts[lo>>shift+1]
		return sortBand(arcs[first:end], lo, g.offsets[lo+1:hi+1], space[first:end])
	})
	accumulate(g.offsets)
	kept, twoWay := 0, 0
	for _, b := range bands {
		if len(b.neighbors) > 0 && &b.neighbors[0] != &space[kept] {
			copy(space[kept:], b.neighbors)
		}
		kept, twoWay = kept+len(b.neighbors), twoWay+b.twoWay
	}
	g.neighbors = space[:kept]
	if g.directed {
		return Cleanup{MergedEdges: len(arcs) - kept, DroppedLoops: len(ends)/2 - len(arcs)}
	}
	return Cleanup{MergedEdges: (len(arcs) - kept) / 2, DroppedLoops: (len(ends) - len(arcs)) / 2, OneWayEdges: (kept - twoWay) / 2}
}

func accumulate(counts []int32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// dealArcs groups arcs by source>>shift, leaving out loops. An arc is
// source<<32 | target<<1, plus 1 if it is the mirror image of a listed edge.
func dealArcs(ends []int32, mirrored bool, shift uint, bands int) (arcs []uint64, starts []int32) {
	const grain = 1 << 16
	next := parallel.Map(len(ends), grain, func(lo, hi int) []int32 {
		counts := make([]int32, bands)
		for k := lo; k < hi; k += 2 {
			if from, to := ends[k], ends[k+1]; from != to {
				if counts[from>>shift]++; mirrored {
					counts[to>>shift]++
				}
			}
		}
		return counts
	})
	starts = make([]int32, bands+1)
	for band := range bands {
		at := starts[band]
		for _, counts := range next {
			counts[band], at = at, at+counts[band]
		}
		starts[band+1] = at
	}
	arcs = memory.Make[uint64](int(starts[bands]))
	parallel.Ranges(len(ends), grain, func(lo, hi int) {
		next := next[lo/grain]
		for k := lo; k < hi; k += 2 {
			if from, to := ends[k], ends[k+1]; from != to {
				arcs[next[from>>shift]] = uint64(from)<<32 | uint64(to)<<1
				if next[from>>shift]++; mirrored {
					arcs[next[to>>shift]] = uint64(to)<<32 | uint64(from)<<1 | 1
					next[to>>shift]++
				}
			}
		}
	})
	return arcs, starts
}

type band struct {
	neighbors []int32
	twoWay    int // how many of them were listed in both directions
}

// sortBand turns the arcs of the nodes from first on into their merged lists, and sets their degrees.
func sortBand(arcs []uint64, first int, degrees, space []int32) (b band) {
	next := make([]int32, len(degrees)+1)
	for _, arc := range arcs {
		next[int(arc>>32)-first+1]++
	}
	accumulate(next)
	for _, arc := range arcs {
		at := &next[int(arc>>32)-first]
		space[*at] = int32(arc)
		*at++
	}
	kept, start := 0, int32(0)
	for node := range degrees {
		row, before, last := space[start:next[node]], kept, int32(-2)
		sortRow(row)
		for _, arc := range row {
			if arc>>1 != last>>1 {
				space[kept] = arc >> 1
				kept++
			} else if arc != last {
				b.twoWay++
			}
			last = arc
		}
		degrees[node], start = int32(kept-before), next[node]
	}
	b.neighbors = space[:kept]
	return b
}

// sortRow sorts a short row without branches, which would be mispredicted at every other step.
func sortRow(row []int32) {
	if len(row) > 24 {
		slices.Sort(row)
		return
	}
	for i := 1; i < len(row); i++ {
		moving := row[i]
		for j, value := range row[:i] {
			row[j], moving = min(value, moving), max(value, moving)
		}
		row[i] = moving
	}
}
