package experiment_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/experiment"
	"github.com/gossipcalc/gossipcalc/internal/reference"
	"github.com/gossipcalc/gossipcalc/topologies"
)

type change = func(*experiment.Options)

func with(changes ...change) experiment.Options {
	options := experiment.Defaults()
	for _, apply := range changes {
		apply(&options)
	}
	return options
}

func weights(name string) change     { return func(o *experiment.Options) { o.Weights = name } }
func methods(names ...string) change { return func(o *experiment.Options) { o.Methods = names } }
func from(start string, eps float64) change {
	return func(o *experiment.Options) { o.Start, o.Eps = start, eps }
}

func opened(t *testing.T, graph string, changes ...change) *experiment.Network {
	t.Helper()
	network, err := experiment.Open(t.Context(), graph, with(changes...))
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func outcomes(t *testing.T, network *experiment.Network, changes ...change) []experiment.Outcome {
	t.Helper()
	comparison, err := experiment.Compare(t.Context(), network, with(changes...))
	if err != nil {
		t.Fatal(err)
	}
	return comparison.Methods
}

func mixingOf(t *testing.T, network *experiment.Network, distance float64) experiment.ExactMixing {
	t.Helper()
	return must(experiment.AnalyzeMixing(t.Context(), network, distance, experiment.CustomaryDecay, with())).Mixing
}

func TestReferenceOptimalWeights(t *testing.T) {
	for _, row := range averagingReference[struct {
		Graph      string
		FDLA, FMMC [2]float64
	}](t, "optimal") {
		network := opened(t, reference.Spec(row.Graph))
		if network.Graph.Nodes > 40 {
			continue // package optimal checks these too
		}
		rules := must(experiment.CompareWeights(t.Context(), network, with())).Rules
		for k, bracket := range [][2]float64{row.FDLA, row.FMMC} {
			r := rules[len(rules)-2+k]
			if float64(r.AbsGap) > bracket[1]+1e-12 || float64(*r.AbsGapUpper) < bracket[0]-1e-12 || r.AbsGap < *r.AbsGapUpper*(1-1e-6) {
				t.Errorf("%s, %s: [%.12g, %.12g] misses %v", row.Graph, r.Name, r.AbsGap, *r.AbsGapUpper, bracket)
			}
		}
	}
}

func TestPublishedRho(t *testing.T) {
	for edges, want := range map[string]map[string]float64{
		"1 2/2 3/3 4/1 5/2 8/2 4/5 6/5 7/3 7/4 8/6 7/7 8/2 7": {"fdla": 0.6433, "fmmc": 0.6810, "best-constant": 0.7119, "metropolis-hastings": 0.7743},
		"1 2/2 3/2 4/3 4": {"fmmc": 7.0 / 11, "metropolis-hastings": 2.0 / 3},
	} {
		for rule, rho := range want {
			if got := opened(t, edgeFile(t, edges), weights(rule)).Spectrum.Rho; math.Abs(float64(got)-rho) > 5e-5 {
				t.Errorf("%s on %s: rho = %.6f, want %.4f", rule, edges, got, rho)
			}
		}
	}
}

func TestPublishedEffectiveNeighbors(t *testing.T) {
	for spec, want := range map[string]float64{"ring:32": 8.8555, "star:32": 2.3135, "torus:4x8": 20.6365, "hypercube:32": 24.2858, "complete:32": 32} {
		if got := mixingOf(t, opened(t, spec), 0.25).EffectiveNeighbors; !(math.Abs(float64(got)-want) <= 5.1e-5) {
			t.Errorf("%s: %.6f effective neighbours, want %g", spec, got, want)
		}
	}
}

func TestReferenceMixingTimesAndWalks(t *testing.T) {
	for _, row := range averagingReference[struct {
		Graph string
		Walk  [2]float64
		TV    map[string][3]float64
	}](t, "spectra") {
		for _, network := range bothWays(t, reference.Spec(row.Graph), with(weights("walk"))) {
			if s := network.Spectrum; !nearReference(s.Lambda2, row.Walk[0]) || !nearReference(s.LambdaMin, row.Walk[1]) {
				t.Errorf("%s: the walk has the ends %.12g and %.12g, want %v", row.Graph, s.Lambda2, s.LambdaMin, row.Walk)
			}
		}
		for rule, times := range row.TV {
			network := opened(t, reference.Spec(row.Graph), weights(rule))
			for k, distance := range []float64{0.25, 0.01, 1e-6} {
				if m := mixingOf(t, network, distance); float64(m.TVTime) != times[k] || !(m.TVLower <= m.TVTime && m.TVTime <= m.TVUpper) {
					t.Errorf("%s, %s, distance %g: %v in [%v, %v], want %v", row.Graph, rule, distance, m.TVTime, m.TVLower, m.TVUpper, times[k])
				}
			}
		}
	}
}

func TestReferenceRandomized(t *testing.T) {
	type values struct {
		G, R, Theta  float64
		Bound, Count [3]float64
	}
	failing := func(o *experiment.Options) { o.LinkFailure = 0.3 }
	for _, row := range averagingReference[struct {
		Graph                 string
		Pairwise, Accelerated values
		LinkFailure           values `json:"link_failure"`
	}](t, "randomized") {
		intact, failed := opened(t, reference.Spec(row.Graph)), opened(t, reference.Spec(row.Graph), failing)
		for k, eps := range referenceEps {
			sample := func(o *experiment.Options) { o.Trials, o.PredictOnly, o.Exact = 200, k > 0, true }
			got := append(outcomes(t, intact, from("spike", eps), sample, methods("pairwise", "accelerated-pairwise")), outcomes(t, failed, from("spike", eps), sample)...)
			for j, want := range []values{row.Pairwise, row.Accelerated, row.LinkFailure} {
				o := got[j]
				if float64(o.Bound) != want.Bound[k] || float64(o.Predicted) != want.Count[k] || k == 0 && !(math.Abs(float64(o.Measured)-want.Count[k]) <= 1+0.1*want.Count[k]) {
					t.Errorf("%s, %s, eps %g: bound %v, predicted %v, measured %v; want %v and %v", row.Graph, o.Name, eps, o.Bound, o.Predicted, o.Measured, want.Bound[k], want.Count[k])
				}
			}
			shrink := failed.Contraction.PerRound
			if !nearReference(parameter(got[0], "gap"), row.Pairwise.G) || !nearReference(parameter(got[1], "resistance"), row.Accelerated.R) ||
				!nearReference(parameter(got[1], "theta"), row.Accelerated.Theta) || !nearReference(1-shrink*shrink, row.LinkFailure.G) {
				t.Errorf("%s: constants %v, %v and %v; want %+v", row.Graph, got[0].Parameters, got[1].Parameters, 1-shrink*shrink, row)
			}
		}
	}
}

func TestReferenceExponential(t *testing.T) {
	for _, row := range averagingReference[struct {
		N      int
		Static float64 `json:"static_rho"`
		Period float64 `json:"one_peer_period"`
	}](t, "exponential") {
		static, onePeer := opened(t, fmt.Sprint("exponential:", row.N)), opened(t, fmt.Sprint("one-peer-exponential:", row.N))
		if !nearReference(static.Spectrum.Rho, row.Static) || !nearReference(onePeer.Contraction.PerPeriod, row.Period) {
			t.Errorf("%+v: got %v and %v", row, static.Spectrum.Rho, onePeer.Contraction.PerPeriod)
		}
		for _, o := range append(outcomes(t, static), outcomes(t, onePeer)...) {
			if o.Measured != o.Predicted || !(o.Measured <= o.Bound) {
				t.Errorf("%d nodes, %s: measured %v, predicted %v, bound %v", row.N, o.Name, o.Measured, o.Predicted, o.Bound)
			}
		}
	}
}

func TestReferencePushSum(t *testing.T) {
	for _, row := range averagingReference[struct {
		N            int
		Modulus      float64 `json:"second_modulus"`
		Sigma        float64
		Ratio        float64 `json:"pi_ratio"`
		Count, Bound [3]float64
		Err          [4]float64
	}](t, "push_sum") {
		list := topologies.EdgeList{Nodes: row.N, Directed: true}
		for node := range row.N {
			if list.Add(node, (node+1)%row.N); node >= 2 && node%2 == 0 {
				list.Add(0, node)
			}
		}
		network := must(experiment.FromGraph(t.Context(), "arcs", must(list.Graph()), with()))
		for k, eps := range referenceEps {
			got := outcomes(t, network, from("ramp", eps))
			gossip, o := got[0], got[1]
			if gossip.Status != algorithms.Skipped || !strings.Contains(gossip.Reason, "push-sum") {
				t.Errorf("%d nodes: gossip is %s: %s", row.N, gossip.Status, gossip.Reason)
			}
			if float64(o.Measured) != row.Count[k] || float64(o.Bound) != row.Bound[k] || !(math.Abs(float64(o.Predicted-o.Measured)) <= 2) {
				t.Errorf("%+v, eps %g: measured %v, predicted %v, bound %v", row, eps, o.Measured, o.Predicted, o.Bound)
			}
			if !nearReference(network.Spectrum.Rho, row.Modulus) || !nearReference(network.Contraction.PerRound, row.Sigma) || !nearReference(parameter(o, "stationary_ratio"), row.Ratio) {
				t.Errorf("%+v: got %v", row, o.Parameters)
			}
			for j, round := range []int{1, 2, 5, 20} {
				if !nearReference(o.Trace[round].Error, row.Err[j]) {
					t.Errorf("%d nodes: the error of round %d is %.9g, want %.9g", row.N, round, o.Trace[round].Error, row.Err[j])
				}
			}
		}
	}
}

func TestReferenceJacobiAndParameterFree(t *testing.T) {
	type runs struct {
		Jacobi *struct{ Err [4]float64 }
		Minres struct{ Count [3]float64 }
	}
	for _, row := range averagingReference[struct {
		Graph, Rule string
		E0, Ramp    runs
	}](t, "runs") {
		network := opened(t, reference.Spec(row.Graph), weights(row.Rule))
		for start, want := range map[string]runs{"spike": row.E0, "ramp": row.Ramp} {
			for k, eps := range referenceEps {
				o := outcomes(t, network, from(start, eps), methods("parameter-free"))[0]
				if !(math.Abs(float64(o.Measured)-want.Minres.Count[k]) <= 1 && math.Abs(float64(o.Predicted-o.Measured)) <= 1) {
					t.Errorf("%s, %s, %s, eps %g: measured %v, predicted %v, want %v", row.Graph, row.Rule, start, eps, o.Measured, o.Predicted, want.Minres.Count[k])
				}
			}
			if want.Jacobi == nil {
				continue
			}
			o := outcomes(t, network, from(start, 1e-4), methods("jacobi"))[0]
			for j, round := range []int{1, 2, 5, 20} {
				if !nearReference(o.Trace[round].Error, want.Jacobi.Err[j]) || o.Predicted != o.Measured {
					t.Errorf("%s, %s, %s: jacobi has %.9g in round %d, want %.9g; predicted %v, measured %v", row.Graph, row.Rule, start, o.Trace[round].Error, round, want.Jacobi.Err[j], o.Predicted, o.Measured)
				}
			}
		}
	}
}
