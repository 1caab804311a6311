package topologies

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBasePeriodIsTheExactAverage(t *testing.T) {
	published := map[[2]int]int{
		{5, 1}: 5, {6, 1}: 4, {7, 1}: 5, {25, 1}: 9, {100, 1}: 11, {200, 1}: 12,
		{5, 2}: 3, {6, 2}: 2, {7, 2}: 4, {25, 2}: 6, {100, 2}: 8, {200, 2}: 9,
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, k := range []int{1, 2, 3, 4, 9, 500} {
		for n := 1; n <= 200; n += 1 + k/100*30 {
			rounds, err := mustParse(t, fmt.Sprintf("base:%d,k=%d", n, k)).Rounds(0)
			if err != nil {
				t.Fatal(err)
			}
			want, known := published[[2]int{n, k}]
			if known && len(rounds) != want || float64(len(rounds)) > 2*math.Log(float64(n))/math.Log(float64(k+1))+2+1e-9 {
				t.Errorf("n = %d, k = %d: %d rounds", n, k, len(rounds))
			}
			x, mean := make([]float64, n), 0.0
			for node := range x {
				x[node] = rng.NormFloat64()
				mean += x[node] / float64(n)
			}
			for _, g := range rounds {
				before, given := slices.Clone(x), make([]float64, n)
				for e := range g.All() {
					flow := e.Weight * (before[e.From] - before[e.To])
					x[e.From], x[e.To], given[e.From], given[e.To] = x[e.From]-flow, x[e.To]+flow, given[e.From]+e.Weight, given[e.To]+e.Weight
				}
				if _, degree := g.DegreeRange(); degree > k || slices.Max(given) > 1 {
					t.Errorf("n = %d, k = %d: a round has degree %d, and a node gives away %g", n, k, degree, slices.Max(given))
				}
			}
			if slices.Max(x)-mean > 1e-14 || mean-slices.Min(x) > 1e-14 {
				t.Errorf("n = %d, k = %d: values from %g to %g, want %g", n, k, slices.Min(x), slices.Max(x), mean)
			}
		}
	}
}

func TestStrongComponentsAreMutualReach(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 2))
		list := &EdgeList{Nodes: 1 + rng.IntN(14), Directed: true}
		for range rng.IntN(3 * list.Nodes) {
			list.Add(rng.IntN(list.Nodes), rng.IntN(list.Nodes))
		}
		g := mustTidy(t, list)
		component, count := g.StrongComponents()
		largest := 0
		for a := range g.Nodes() {
			size := 0
			for b := range g.Nodes() {
				mutual := g.Distances(a)[b] >= 0 && g.Distances(b)[a] >= 0
				if mutual != (component[a] == component[b]) {
					t.Fatalf("%s: components %v", edgeText(g), component)
				} else if mutual {
					size++
				}
			}
			largest = max(largest, size)
		}
		if int(slices.Max(component))+1 != count || g.LargestStrongComponent().Nodes() != largest {
			t.Fatalf("%s: %d components, the largest of %d nodes", edgeText(g), count, g.LargestStrongComponent().Nodes())
		}
	}
}

func TestPeriodCenterAndSweepCut(t *testing.T) {
	for spec, want := range map[string]int{"directed-ring:12": 12, "exponential:8": 1, "grid:3x4": 2, "ring:5": 1} {
		if got := mustBuild(t, spec, 1).Period(); got != want {
			t.Errorf("%s has the period %d, want %d", spec, got, want)
		}
	}
	for _, spec := range []string{"path:31", "grid:6x9", "lollipop:20", "tree:50,arity=3", "preferential:80,m=1", "regular:60,degree=3"} {
		g := mustBuild(t, spec, 1)
		radius := g.Nodes()
		for node := range g.Nodes() {
			radius = min(radius, int(slices.Max(g.Distances(node))))
		}
		if node, got := g.Center(2 * g.Nodes()); got != radius || int(slices.Max(g.Distances(node))) != radius {
			t.Errorf("%s: the centre %d has eccentricity %d, want %d", spec, node, got, radius)
		}
	}
	cut := mustBuild(t, "lollipop:8,clique=5", 1).SweepCut([]float64{0, 1, 2, 3, 4, 5, 6, 7})
	if !slices.Equal(cut.Side, []int32{5, 6, 7}) || len(cut.Edges) != 1 || cut.Conductance != 1.0/5 {
		t.Errorf("the cut of a lollipop is %+v", cut)
	}
	cut = mustBuild(t, "path:6", 1).SweepCut([]float64{2, 1e-300, 0, math.Copysign(0, -1), -0.5, -3})
	if !slices.Equal(cut.Side, []int32{4, 5}) || !slices.Equal(cut.Edges, []Edge{{3, 4, 1}}) || cut.Conductance != 1.0/3 {
		t.Errorf("the cut of a path with a tie in its middle is %+v", cut)
	}
}
