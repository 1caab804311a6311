package experiment

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"sync"

	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/topologies"
	"github.com/gossipcalc/gossipcalc/topologies/graphio"
	"github.com/james-bowman/sparse"
)

// NetworkOptions say how a graph becomes a Network.
type NetworkOptions struct {
	Weights          string // the name of a weight rule
	LargestComponent bool
	InputFormat      string // a name from graphio.Formats; empty goes by the file
	Header           graphio.Header
	Tol              float64 // the relative accuracy of the gaps
}

func defaultNetworkOptions() NetworkOptions {
	return NetworkOptions{Weights: matrix.Metropolis.String(), Tol: spectral.DefaultTol}
}

// A Network is a graph with its gossip matrix and that matrix's spectrum. It is safe for concurrent use.
type Network struct {
	Description
	Eigenvalues spectral.Spectrum

	kind        NetworkKinds
	nonNegative bool
	matrix      func() (*matrix.W, error)
}

// W returns the gossip matrix. A family with a closed-form spectrum is built
// only now, so this fails if it is too large for memory.
func (n *Network) W() (*matrix.W, error) {
	if err := n.admits(AnySymmetric); err != nil {
		return nil, err
	}
	return n.matrix()
}

// Topology returns the graph.
func (n *Network) Topology() (*topologies.Graph, error) {
	w, err := n.W()
	if err != nil {
		return nil, err
	}
	return w.Graph(), nil
}

// CSR returns a copy of the matrix of a network that does not change.
func (n *Network) CSR() (*sparse.CSR, error) {
	w, err := n.W()
	if err != nil {
		return nil, err
	}
	return w.CSR(), nil
}

// Text that is surely meant as a spec. One letter before the colon would be a Windows drive.
var specLike = regexp.MustCompile(`^[A-Za-z][\w-]+:[^/\\]*$`)

// Open returns the network of a spec such as "grid:32x32", of a file, or of standard input for "-".
func Open(ctx context.Context, graph string, options Options) (*Network, error) {
	rule, err := options.checkNetwork()
	if err != nil {
		return nil, err
	}
	if _, missing := os.Stat(graph); topologies.IsSpec(graph) || missing != nil && specLike.MatchString(graph) {
		return openFamily(ctx, graph, rule, options)
	}
	options.stage("reading")
	file, err := graphio.Read(graph, graphio.Options{Format: options.InputFormat, Header: options.Header, MaxMemory: options.MaxMemory})
	if err != nil {
		return nil, err
	}
	return weigh(ctx, source{name: graph, graph: file.Graph, notes: file.Notes}, rule, options)
}

// FromGraph returns the network of a graph under the options' weight rule.
func FromGraph(ctx context.Context, name string, g *topologies.Graph, options Options) (*Network, error) {
	rule, err := options.checkNetwork()
	if err != nil {
		return nil, err
	}
	return weigh(ctx, source{name: name, graph: g}, rule, options)
}

// FromMatrix returns the network of a given W. The options' weight rule plays no part.
func FromMatrix(ctx context.Context, name string, w *matrix.W, options Options) (*Network, error) {
	if options.LargestComponent && w.Graph().Components() > 1 {
		return nil, fmt.Errorf("%s: --largest-component applies to graphs, not to a given matrix", name)
	}
	given := solvedRule("given", "", func(*topologies.Graph) (*matrix.W, error) { return w, nil })
	return weigh(ctx, source{name: name, graph: w.Graph()}, given, options)
}

func (o Options) checkNetwork() (weightRule, error) {
	if !(o.Tol >= spectral.MinTol && o.Tol <= spectral.MaxTol) {
		return weightRule{}, fmt.Errorf("--tol must be between %g and %g, not %g", spectral.MinTol, spectral.MaxTol, o.Tol)
	}
	return findRule(o.Weights)
}

// A source is a graph with what is known of where it came from.
type source struct {
	name  string
	graph *topologies.Graph
	spec  *topologies.Spec // nil unless the graph is a family's
	notes []string
}

func openFamily(ctx context.Context, text string, rule weightRule, options Options) (*Network, error) {
	spec, err := topologies.ParseSpec(text)
	if err != nil {
		return nil, err
	}
	build := func() (*topologies.Graph, error) {
		if err := checkMemory(spec.String(), float64(spec.Nodes()), spec.ExpectedEdges(), options); err != nil {
			return nil, err
		}
		return spec.Build(options.Seed, options.MaxMemory)
	}
	if known, ok := rule.closedForm(spec); ok {
		shape, _ := spec.Shape()
		network := newNetwork(summarizeShape(spec.String(), shape), rule.name, known.spectrum, nil)
		network.nonNegative = known.nonNegative
		network.matrix = sync.OnceValues(func() (*matrix.W, error) {
			g, err := build()
			if err != nil {
				return nil, err
			}
			return known.weigh(g)
		})
		return network, nil
	}
	options.stage("building")
	g, err := build()
	if err != nil {
		return nil, err
	}
	return weigh(ctx, source{name: spec.String(), graph: g, spec: spec}, rule, options)
}

// checkMemory allows for the graph, W, its fast layout and the eigensolvers.
func checkMemory(name string, nodes, edges float64, options Options) error {
	return memory.Check(options.MaxMemory, name, 320*nodes+100*edges)
}

func weigh(ctx context.Context, from source, rule weightRule, options Options) (*Network, error) {
	g := from.graph
	if options.LargestComponent && g.Components() > 1 {
		from.graph = g.LargestComponent()
		from.notes = append(from.notes, fmt.Sprintf("kept the largest of %d components: %d of %d nodes", g.Components(), from.graph.Nodes(), g.Nodes()))
		g = from.graph
	}
	if err := checkMemory(from.name, float64(g.Nodes()), float64(g.Edges()), options); err != nil {
		return nil, err
	}
	// The searches are serial, so they run beside the eigensolver.
	summary := make(chan GraphSummary, 1)
	go func() { summary <- summarizeGraph(from, options.Exact) }()
	w, spectrum, err := rule.solve(ctx, g, spectral.Options{Tol: options.Tol, Seed: options.Seed, Progress: options.stage("spectrum")})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from.name, err)
	}
	network := newNetwork(<-summary, rule.name, spectrum, from.notes)
	network.nonNegative, network.matrix = w.NonNegative(), func() (*matrix.W, error) { return w, nil }
	return network, nil
}

func newNetwork(graph GraphSummary, weights string, spectrum spectral.Spectrum, notes []string) *Network {
	return &Network{
		Description: Description{Graph: graph, Weights: weights, Spectrum: summarizeSpectrum(spectrum), Notes: notes},
		Eigenvalues: spectrum,
		kind:        Symmetric,
	}
}

// disconnected returns why the nodes can never agree, or nil if they can.
func (n *Network) disconnected() error {
	if n.Graph.Components == 1 {
		return nil
	}
	return fmt.Errorf("%s has %d components, so its gap is 0 and its nodes can never agree; --largest-component keeps the largest", n.Graph.Name, n.Graph.Components)
}
