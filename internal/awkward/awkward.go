// Package awkward makes small connected graphs that are hard on eigensolvers
// and predictors, for property tests. A case number names a graph, so a failure can be replayed.
package awkward

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/internal/random"
	"github.com/gossipcalc/gossipcalc/topologies"
)

type builder struct {
	topologies.EdgeList
	rng *rand.Rand
}

var kinds = []struct {
	name string
	grow func(b *builder, n int)
}{
	{"tree", func(b *builder, n int) {
		for reach := 1 + b.rng.IntN(n); b.Nodes < n; {
			b.tail(b.Nodes-1-b.rng.IntN(min(reach, b.Nodes)), 1)
		}
	}},
	{"spider", func(b *builder, n int) { // equal legs repeat the gap, and one longer leg nearly does
		legs := 3 + b.rng.IntN(8)
		for range legs {
			b.tail(0, n/legs)
		}
		b.tail(b.Nodes-1, b.rng.IntN(2))
	}},
	{"necklace", func(b *builder, n int) { // a cluster of small eigenvalues
		for size := 3 + b.rng.IntN(10); b.Nodes < n; {
			b.clique(b.Nodes-1, size)
		}
		b.Add(0, b.Nodes-1)
	}},
	{"barbell", func(b *builder, n int) {
		b.clique(0, n/3)
		b.tail(0, 1+b.rng.IntN(n/3))
		b.clique(b.Nodes-1, n/3)
	}},
	{"hubs", func(b *builder, n int) {
		hubs := 1 + b.rng.IntN(6)
		for b.tail(0, hubs); b.Nodes < n; {
			b.tail(b.rng.IntN(hubs), 1)
		}
	}},
	{"near-bipartite", func(b *builder, n int) { // an even ring with one chord, or an odd ring
		b.tail(0, n-1)
		b.Add(0, n-1)
		if n%2 == 0 {
			b.Add(0, 2)
		}
	}},
	{"torn torus", func(b *builder, n int) { // one missing edge splits a fourfold gap
		side := int(math.Sqrt(float64(n)))
		b.Nodes = side * side
		for i := range b.Nodes {
			b.Add(i, (i+side)%b.Nodes)
			if i > 0 {
				b.Add(i, i/side*side+(i+1)%side)
			}
		}
	}},
	{"expanders", func(b *builder, n int) { // two of them, with one edge between
		b.tail(0, n-1)
		for range n {
			half := b.rng.IntN(2) * (n / 2)
			b.Add(half+b.rng.IntN(n/2), half+b.rng.IntN(n/2))
		}
	}},
}

// Graph returns case k, of between about nodes/4 and nodes nodes, and a name for it.
func Graph(k, nodes int) (string, *topologies.Graph) {
	kind := kinds[k%len(kinds)]
	b := &builder{topologies.EdgeList{Nodes: 1}, random.New(uint64(k), "awkward", nodes)}
	kind.grow(b, max(12, nodes/4+b.rng.IntN(3*nodes/4)))
	shuffle := b.rng.Perm(b.Nodes)
	for i, end := range b.Ends {
		b.Ends[i] = int32(shuffle[end])
	}
	g, err := b.Graph()
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf("case %d (%s, %d nodes)", k, kind.name, g.Nodes()), g
}

// tail hangs a path of new nodes on a node.
func (b *builder) tail(from, length int) {
	for range length {
		b.Add(from, b.Nodes)
		from, b.Nodes = b.Nodes, b.Nodes+1
	}
}

// clique ties a clique of new nodes to a node by one edge.
func (b *builder) clique(from, size int) {
	b.Add(from, b.Nodes)
	for i := range size {
		for j := range i {
			b.Add(b.Nodes+i, b.Nodes+j)
		}
	}
	b.Nodes += size
}
