package topologies

import (
	"math/rand/v2"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/csr"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/random"
)

// regular pairs the ends of all edges at random, and then switches each loop
// and repeat away against a random edge.
type regular struct{ n, degree int64 }

func parseRegular(a *arguments) model {
	r := regular{a.nodes, a.whole("degree", 0, a.nodes-1)}
	if r.n%2 == 1 && r.degree%2 == 1 {
		a.fail("no graph has an odd number of nodes that all have odd degree; change the size or the degree by one")
	}
	return r
}

func (r regular) edges() float64 { return float64(r.n) * float64(r.degree) / 2 }

func (r regular) build(seed uint64) (*Graph, error) {
	// Switches are easy to find while at most half of all pairs are edges.
	n, sparser := int(r.n), int(min(r.degree, r.n-1-r.degree))
	rng := random.New(seed, "regular", 0)
	p := newPairing(n, sparser, rng)
	for !p.repair(rng) {
		p = newPairing(n, sparser, rng)
	}
	if sparser == int(r.degree) {
		g := &Graph{offsets: memory.Make[int32](n + 1), neighbors: p.neighbors}
		for node := range g.offsets {
			g.offsets[node] = int32(node * sparser)
		}
		return g, nil
	}
	return fromRows(r.n, func(row []int32, node int) []int32 {
		absent := p.row(int32(node))
		for other := range int32(n) {
			if len(absent) > 0 && absent[0] == other {
				absent = absent[1:]
			} else if int(other) != node {
				row = append(row, other)
			}
		}
		return row
	})
}

// A pairing is a regular multigraph with sorted rows, and the changes made to it since.
type pairing struct {
	n, degree int
	ends      []int32
	neighbors []int32
	changed   map[uint64]bool // whether a pair is now an edge
}

func newPairing(n, degree int, rng *rand.Rand) *pairing {
	ends, neighbors := memory.Make[int32](n*degree), memory.Make[int32](n*degree)
	// Drawing a batch ahead lets the cache misses of its swaps overlap.
	var draws [256]int32
	for lo := 0; lo < len(ends); lo += len(draws) {
		batch := draws[:min(len(draws), len(ends)-lo)]
		for i := range batch {
			batch[i] = rng.Int32N(int32(lo + i + 1))
		}
		for i, j := range batch {
			ends[lo+i] = ends[j]
			ends[j] = int32(lo + i)
		}
	}
	parallel.Ranges(len(ends)/2, 1<<14, func(lo, hi int) {
		for k := 2 * lo; k < 2*hi; k += 2 {
			from, to := ends[k]/int32(degree), ends[k+1]/int32(degree)
			neighbors[ends[k]], neighbors[ends[k+1]] = to, from
			ends[k], ends[k+1] = from, to
		}
	})
	return &pairing{n: n, degree: degree, ends: ends, neighbors: neighbors, changed: map[uint64]bool{}}
}

func (p *pairing) row(node int32) []int32 { return p.neighbors[int(node)*p.degree:][:p.degree] }

func pairKey(u, v int32) uint64 { return uint64(min(u, v))<<32 | uint64(max(u, v)) }

func (p *pairing) joined(u, v int32) bool {
	if present, found := p.changed[pairKey(u, v)]; found {
		return present
	}
	_, present := slices.BinarySearch(p.row(u), v)
	return present
}

// sortRows also returns the ends of every loop and repeat.
func (p *pairing) sortRows() []int32 {
	return slices.Concat(parallel.Map(p.n, max(1, 1<<14/(p.degree+1)), func(lo, hi int) (faults []int32) {
		for node := int32(lo); node < int32(hi); node++ {
			row := p.row(node)
			csr.SortRow(row)
			for i := 0; i < len(row); i++ {
				if row[i] == node {
					faults = append(faults, node, node)
					i++ // a loop takes two places
				} else if row[i] > node && i > 0 && row[i] == row[i-1] {
					faults = append(faults, node, row[i])
				}
			}
		}
		return faults
	})...)
}

// repair makes the graph simple. It can fail on a handful of nodes.
func (p *pairing) repair(rng *rand.Rand) bool {
	faults := p.sortRows()
	// In a fixed order, low nodes would meet a sparser graph than high ones.
	rng.Shuffle(len(faults)/2, func(i, j int) {
		faults[2*i], faults[2*i+1], faults[2*j], faults[2*j+1] = faults[2*j], faults[2*j+1], faults[2*i], faults[2*i+1]
	})
	for k := 0; k < len(faults); k += 2 {
		if !p.switchAway(faults[k], faults[k+1], rng) {
			return false
		}
	}
	p.applyChanges()
	return true
}

// switchAway replaces the fault u-v and an edge x-y by u-x and v-y.
func (p *pairing) switchAway(u, v int32, rng *rand.Rand) bool {
	for range 1000 {
		k := rng.IntN(len(p.ends))
		x, y := p.ends[k], p.ends[k^1]
		if x == y || x == u || y == v || p.joined(u, x) || p.joined(v, y) || !p.joined(x, y) {
			continue
		}
		p.changed[pairKey(x, y)], p.changed[pairKey(u, x)], p.changed[pairKey(v, y)] = false, true, true
		p.ends[k^1] = u
		return true
	}
	return false
}

func (p *pairing) applyChanges() {
	// A node's changes, each twice the other end plus 1 if the edge is now there.
	changes := map[int32][]int32{}
	for key, present := range p.changed {
		u, v, flag := int32(key>>32), int32(key), int32(0)
		if present {
			flag = 1
		}
		changes[u], changes[v] = append(changes[u], 2*v+flag), append(changes[v], 2*u+flag)
	}
	var merged []int32
	for node, list := range changes {
		slices.Sort(list)
		old := slices.DeleteFunc(slices.Compact(p.row(node)), func(other int32) bool { return other == node })
		merged = merged[:0]
		for _, change := range list {
			for ; len(old) > 0 && old[0] <= change>>1; old = old[1:] {
				if old[0] != change>>1 {
					merged = append(merged, old[0])
				}
			}
			if change&1 == 1 {
				merged = append(merged, change>>1)
			}
		}
		merged = append(merged, old...)
		copy(p.row(node), merged)
	}
}
