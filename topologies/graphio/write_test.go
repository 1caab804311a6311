package graphio

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gossipcalc/gossipcalc/topologies"
)

type namedEdge struct{ from, to string }

// content lists nodes, as loops of weight 0, and edges by name: a file need not keep their order.
func content(g *topologies.Graph) map[namedEdge]float64 {
	all := map[namedEdge]float64{}
	for node := range g.Nodes() {
		all[namedEdge{g.Name(node), g.Name(node)}] = 0
	}
	for edge := range g.All() {
		from, to := g.Name(edge.From), g.Name(edge.To)
		if all[namedEdge{from, to}] = edge.Weight; !g.Directed() {
			all[namedEdge{to, from}] = edge.Weight
		}
	}
	return all
}

func randomGraph(t *testing.T, random *rand.Rand, name func(node int) string) *topologies.Graph {
	list := topologies.EdgeList{Nodes: 2 + random.IntN(9), Directed: random.IntN(2) == 0}
	names := make([]string, list.Nodes)
	for node := range names {
		names[node] = name(node)
	}
	list.Name = func(node int) string { return names[node] }
	hasWeights := random.IntN(2) == 0
	for node := 1; node < list.Nodes; node++ {
		for _, other := range random.Perm(node)[:1+random.IntN(min(node, 3))] {
			if list.Add(node, other); hasWeights {
				list.Weights = append(list.Weights, math.Exp(20*random.NormFloat64()))
			}
		}
	}
	g, err := list.Graph()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// Ordinary names must come back from every format. Hostile ones must come back or be refused.
func TestWriteThenRead(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	pieces := strings.Split(`a| |"|\|<|&|#|%|,|;|'|{|}|(|)|--|é|東|0|1.5|node|source|`+"\n|\t|\xff|\x01", "|")
	schemes := []struct {
		name    func(node int) string
		hostile bool
	}{
		{strconv.Itoa, false},
		{func(node int) string { return fmt.Sprint(int64(1)<<60 - int64(node)) }, false},
		{func(node int) string { return string(rune('z' - node)) }, false},
		{func(node int) string { return fmt.Sprintf("São <Paulo> & %d", node) }, false},
		{func(node int) string { return fmt.Sprintf("(%d, 0)", node) }, false},
		{func(node int) string {
			return pieces[random.IntN(len(pieces))] + strconv.Itoa(node) + pieces[random.IntN(len(pieces))]
		}, true},
	}
	for _, extension := range []string{".edges", ".graphml", ".DOT"} {
		path, hostileKept := filepath.Join(t.TempDir(), "g"+extension), 0
		for trial := range 240 {
			scheme := schemes[min(trial%12, len(schemes)-1)]
			g := randomGraph(t, random, scheme.name)
			if err := Write(path, g); err != nil {
				if !scheme.hostile {
					t.Fatalf("%q: %v", describe(g), err)
				}
				continue
			} else if scheme.hostile {
				hostileKept++
			}
			back, err := Read(path, Options{Directed: g.Directed(), Weighted: isWeighted(g)})
			if err != nil || !maps.Equal(content(back.Graph), content(g)) {
				t.Fatalf("%q did not come back from %s (error: %v)", describe(g), extension, err)
			}
		}
		if hostileKept == 0 {
			t.Errorf("%s refused every graph with hostile names", extension)
		}
	}
}

func TestWriteRefusesLoss(t *testing.T) {
	g, err := (&topologies.EdgeList{Nodes: 3, Ends: []int32{0, 1}}).Graph()
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for name, want := range map[string]string{"g.edges": `lose node "2"`, "g.gml": ".edges, .graphml or .dot"} {
		if err := Write(filepath.Join(folder, name), g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, want)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("refused writes left %v behind", left)
	}
}
