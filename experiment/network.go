package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"sync"

	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/spectral/optimal"
	"github.com/gossipcalc/gossipcalc/topologies"
	"github.com/gossipcalc/gossipcalc/topologies/graphio"
	"github.com/james-bowman/sparse"
)

// NetworkOptions say how a graph becomes a Network.
type NetworkOptions struct {
	Weights          string // the name of a weight rule
	LargestComponent bool   // of a directed graph, the largest strong component
	Directed         bool   // keep the direction of a file's arcs
	Weighted         bool   // keep a file's weights, as conductances
	InputFormat      string // a name from graphio.Formats; empty goes by the file
	Header           graphio.Header
	Tol              float64 // the relative accuracy of the gaps

	LinkFailure float64 // the probability that an edge is down in a round
	Matchings   bool    // in each round, only the edges of a random matching average their ends
	Dimension   float64 // for the jacobi method; 0 means that of a lattice, and otherwise 2
}

func defaultNetworkOptions() NetworkOptions {
	return NetworkOptions{Weights: matrix.Metropolis.String(), Tol: spectral.DefaultTol}
}

// A Network is a graph with its gossip matrix, or matrices, and what is known of
// their spectrum. It is safe for concurrent use.
type Network struct {
	Description
	// Eigenvalues are those of W. They are NaN unless the network is of AnySymmetric.
	Eigenvalues spectral.Spectrum

	kind        NetworkKinds
	from        *source
	nonNegative bool

	matrix   func() (*matrix.W, error) // of AnySymmetric
	chain    *chain                    // of Directed and Walk
	periodic *periodic
	random   *randomRounds
}

// W returns the gossip matrix of a network of AnySymmetric. A family with a
// closed-form spectrum is built only now, so this fails if it is too large for memory.
func (n *Network) W() (*matrix.W, error) {
	if err := n.admits(AnySymmetric); err != nil {
		return nil, err
	}
	return n.matrix()
}

// Topology returns the graph: if the network changes, all edges that ever occur.
func (n *Network) Topology() (*topologies.Graph, error) { return n.from.graph() }

// CSR returns a copy of the matrix of a network that does not change.
func (n *Network) CSR() (*sparse.CSR, error) {
	switch {
	case n.Is(Changing):
		return nil, fmt.Errorf("%s has another matrix in every round, so there is no one W", n.Graph.Name)
	case n.chain != nil:
		p, err := n.chain.matrix()
		if err != nil {
			return nil, err
		}
		return p.CSR(), nil
	}
	w, err := n.W()
	if err != nil {
		return nil, err
	}
	return w.CSR(), nil
}

// Schedule returns the rounds of any network but a Walk, from the first. Each
// stream of a Random network gives other draws, and the same seed and stream the same.
func (n *Network) Schedule(seed uint64, stream int) (matrix.Schedule, error) {
	switch n.kind {
	case Periodic:
		return n.periodic.sequence, nil
	case Random:
		return n.random.schedule(seed, stream), nil
	case Directed:
		p, err := n.chain.matrix()
		return matrix.Static{Operator: p}, err
	}
	w, err := n.W()
	if err != nil {
		return nil, err
	}
	return matrix.Static{Operator: w.Laplacian()}, nil
}

func (n *Network) firstOperator() (matrix.Operator, error) {
	schedule, err := n.Schedule(0, 0)
	if err != nil {
		return nil, err
	}
	return schedule.At(0), nil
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
	file, err := graphio.Read(graph, graphio.Options{
		Format: options.InputFormat, Directed: options.Directed, Weighted: options.Weighted, Header: options.Header, MaxMemory: options.MaxMemory,
	})
	if err != nil {
		return nil, err
	}
	return connect(ctx, newSource(graph, file.Graph, file.Notes, options), rule, options)
}

// FromGraph returns the network of a graph under the options' weight rule. A
// directed graph gets the weights of push-sum, unless the rule is a walk.
func FromGraph(ctx context.Context, name string, g *topologies.Graph, options Options) (*Network, error) {
	rule, err := options.checkNetwork()
	if err != nil {
		return nil, err
	}
	return connect(ctx, newSource(name, g, nil, options), rule, options)
}

func (o Options) checkNetwork() (weightRule, error) {
	switch {
	case !(o.Tol >= spectral.MinTol && o.Tol <= spectral.MaxTol):
		return weightRule{}, fmt.Errorf("--tol must be between %g and %g, not %g", spectral.MinTol, spectral.MaxTol, o.Tol)
	case !(o.LinkFailure >= 0 && o.LinkFailure < 1):
		return weightRule{}, fmt.Errorf("--link-failure is a probability, at least 0 and below 1, not %g", o.LinkFailure)
	case o.LinkFailure > 0 && o.Matchings:
		return weightRule{}, errors.New("give --link-failure or --matchings, not both")
	case !(o.Dimension >= 0 && o.Dimension <= 1000):
		return weightRule{}, fmt.Errorf("--dimension must be above 0 and at most 1000, not %g", o.Dimension)
	}
	return findRule(o.Weights)
}

func (o Options) spectral() spectral.Options {
	return spectral.Options{Tol: o.Tol, Seed: o.Seed, Progress: o.stage("spectrum")}
}

// ownWeights refuses a weight rule that would be ignored.
func (o Options) ownWeights(why string) error {
	if o.Weights != defaultNetworkOptions().Weights {
		return fmt.Errorf("--weights %s does not apply: %s", o.Weights, why)
	}
	return nil
}

func openFamily(ctx context.Context, text string, rule weightRule, options Options) (*Network, error) {
	spec, err := topologies.ParseSpec(text)
	if err != nil {
		return nil, err
	}
	if options.Directed && !spec.Directed() {
		return nil, fmt.Errorf("--directed tells how to read a file, and %s is an undirected family; exponential and directed-ring are directed", spec)
	}
	if options.Weighted {
		return nil, fmt.Errorf("--weighted keeps the edge weights of a file, and the family %s has none", spec)
	}
	from := &source{name: spec.String(), nodes: spec.Nodes(), directed: spec.Directed(), spec: spec}
	from.graph = sync.OnceValues(func() (*topologies.Graph, error) {
		if err := checkMemory(from.name, float64(spec.Nodes()), spec.ExpectedEdges(), options); err != nil {
			return nil, err
		}
		options.stage("building")
		return spec.Build(options.Seed, options.MaxMemory)
	})
	if spec.Changing() {
		return openChangingFamily(ctx, from, options)
	}
	if _, connected := spec.Shape(); !connected && options.LargestComponent {
		g, err := from.graph()
		if err != nil {
			return nil, err
		}
		from = newSource(from.name, g, nil, options)
		from.spec = spec
	}
	return connect(ctx, from, rule, options)
}

// checkMemory allows for the graph, W, its fast layout and the eigensolvers.
func checkMemory(name string, nodes, edges float64, options Options) error {
	return memory.Check(options.MaxMemory, name, 320*nodes+100*edges)
}

// connect makes the network that the graph, the rule and the options call for.
func connect(ctx context.Context, from *source, rule weightRule, options Options) (*Network, error) {
	if (from.directed || rule.walk != nil) && options.randomizes() {
		return nil, errNeedsSymmetric
	}
	switch {
	case rule.walk != nil:
		return openWalk(ctx, from, rule, options)
	case from.directed:
		return openDirected(ctx, from, options)
	case options.Matchings:
		return openMatchings(ctx, from, options)
	}
	network, err := weigh(ctx, from, rule, options)
	if err != nil || options.LinkFailure == 0 {
		return network, err
	}
	return withFailingLinks(ctx, network, options)
}

// weigh makes a network of AnySymmetric.
func weigh(ctx context.Context, from *source, rule weightRule, options Options) (*Network, error) {
	if known, ok := from.closedForm(rule); ok {
		network := newSymmetric(from, rule.name, known.spectrum, options)
		network.nonNegative = known.nonNegative
		network.matrix = sync.OnceValues(func() (*matrix.W, error) {
			g, err := from.graph()
			if err != nil {
				return nil, err
			}
			return known.weigh(g)
		})
		return network, nil
	}
	if rule.optimise != nil && from.nodes > optimal.MaxNodes {
		return nil, fmt.Errorf("%s: %w: it has %d nodes, and the limit is %d; use best-constant or a local rule", from.name, optimal.ErrTooLarge, from.nodes, optimal.MaxNodes)
	}
	g, err := from.build(options)
	if err != nil {
		return nil, err
	}
	var w *matrix.W
	var spectrum spectral.Spectrum
	var upper float64
	if rule.optimise != nil {
		w, spectrum, upper, err = rule.solveOptimal(ctx, g, options)
	} else {
		w, spectrum, err = rule.solve(ctx, g, options.spectral())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from.name, err)
	}
	network := newSymmetric(from, rule.name, spectrum, options)
	network.nonNegative, network.matrix = w.NonNegative(), func() (*matrix.W, error) { return w, nil }
	switch {
	case spectrum.AbsGap.Upper() < 0:
		network.kind = Unstable
	case !network.nonNegative && hasNegativeEdge(w):
		network.kind = Signed
	}
	if rule.optimise != nil && from.nodes > 1 {
		network.Spectrum.AbsGapUpper = new(Number(upper))
	}
	return network, nil
}

func hasNegativeEdge(w *matrix.W) bool {
	for node := range w.Nodes() {
		if _, weights := w.Row(node); slices.ContainsFunc(weights, math.Signbit) {
			return true
		}
	}
	return false
}

func unknownSpectrum() spectral.Spectrum {
	none := spectral.Estimate{Value: math.NaN(), Error: math.NaN()}
	return spectral.Spectrum{Gap: none, Top: none, AbsGap: none}
}

// newNetwork leaves the spectrum and the contraction to be filled in.
func newNetwork(kind NetworkKinds, from *source, weights string, options Options) *Network {
	n := &Network{
		Description: Description{Graph: from.summarize(options), Weights: weights, Notes: slices.Clone(from.notes)},
		Eigenvalues: unknownSpectrum(), kind: kind, from: from,
	}
	n.Graph.Changing, n.origin = n.Is(Changing), &origin{n, options}
	return n
}

func newSymmetric(from *source, weights string, spectrum spectral.Spectrum, options Options) *Network {
	n := newNetwork(Symmetric, from, weights, options)
	n.Eigenvalues, n.Spectrum = spectrum, summarizeSpectrum(spectrum)
	n.Contraction = newContraction(spectrum.AbsGap.Value, 1, n.arcs(), float64(from.nodes))
	return n
}

// arcs returns the messages of a round in which every edge is used.
func (n *Network) arcs() float64 {
	if n.Graph.Directed {
		return float64(n.Graph.Edges)
	}
	return 2 * float64(n.Graph.Edges)
}

// disconnected returns why the nodes can never agree, or nil if they can.
func (n *Network) disconnected() error {
	if n.Graph.Components == 1 {
		return nil
	}
	consequence, remedy := "its gap is 0 and its nodes can never agree", "; --largest-component keeps the largest"
	if n.Graph.Directed {
		consequence = "some values never reach some nodes"
	}
	if n.Matrix != nil || n.Is(Periodic) {
		remedy = ""
	}
	return fmt.Errorf("%s has %d %s, so %s%s", n.Graph.Name, n.Graph.Components, componentsOf(n.Graph.Directed), consequence, remedy)
}

// dimension is what the jacobi method is tuned to.
func (n *Network) dimension(options Options) float64 {
	sides := 2
	if spec := n.from.spec; spec != nil && spec.Sides() != nil {
		sides = len(slices.DeleteFunc(spec.Sides(), func(side int) bool { return side == 1 }))
	} else if n.Graph.MaxDegree <= 2 {
		sides = 1
	}
	return cmp.Or(options.Dimension, float64(sides))
}
