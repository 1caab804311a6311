package spectral

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/topologies"
	"gonum.org/v1/gonum/floats"
)

// A Chain tells how fast the powers of a matrix settle, if it need not be symmetric. What is not known is NaN.
type Chain struct {
	// AbsGap is 1 − |λ₂|, for the eigenvalue of second largest modulus. It sets the rate in the long run.
	AbsGap Estimate
	// SingularGap is 1 − σ, where every single round shrinks the distance to the limit
	// by σ in the norm weighted by Stationary: the plain norm if the matrix is doubly stochastic.
	SingularGap Estimate
	Stationary  []float64 // nil if not known
	Underflows  bool      // it is not, because some entries are too small for a float
	Reversible  *Spectrum // the real spectrum of a chain whose Balance is known
	Route       Route
	Notes       []string // why something is not known
}

// Arnoldi is the route for large matrices that are not symmetric.
const Arnoldi Route = "arnoldi"

func unknown() Estimate { return Estimate{math.NaN(), math.NaN()} }

// Known reports whether there is a value.
func (e Estimate) Known() bool { return !math.IsNaN(e.Value) }

// OfChain analyses a matrix on its graph, whose arcs may point either way.
func OfChain(ctx context.Context, p *matrix.General, g *topologies.Graph, options Options) (Chain, error) {
	n := p.Nodes()
	component, components := g.StrongComponents()
	chain := Chain{AbsGap: unknown(), SingularGap: unknown(), Route: ClosedForm}
	if n == 1 {
		return Chain{AbsGap: Estimate{Value: 1}, SingularGap: Estimate{Value: 1}, Stationary: []float64{1}, Route: SingleNode}, nil
	}
	if p.Balance() != nil {
		s, err := ofReversible(ctx, p, g, options)
		return Chain{AbsGap: s.AbsGap, SingularGap: s.AbsGap, Stationary: p.Balance(), Reversible: &s, Route: s.Route}, err
	}
	if p.RowStochastic() && p.ColumnStochastic() {
		chain.Stationary = slices.Repeat([]float64{1 / float64(n)}, n)
	}
	periodic := components == 1 && p.NonNegative() && IsPeriodic(p, g)
	if c, ok := NewCirculants(p); ok && components == 1 && !periodic {
		chain.AbsGap = c.Gap()
		chain.SingularGap = chain.AbsGap // a circulant is normal
		return chain, nil
	}
	rows, columns := p, p.T() // the first has rows that sum to 1, the second columns
	if !p.RowStochastic() {
		rows, columns = columns, rows
	}
	// A failure to converge leaves a value out. Any other ends the work.
	var failure error
	optional := func(what string, err error) bool {
		if errors.Is(err, ErrNotConverged) || errors.Is(err, errUnderflow) || errors.Is(err, errUnsettled) {
			chain.Notes = append(chain.Notes, fmt.Sprintf("%s is left out: %v", what, err))
		} else if err != nil {
			failure = err
		}
		return err == nil
	}
	switch {
	case periodic || p.NonNegative() && closedClasses(rows, component, components) > 1:
		chain.AbsGap, chain.SingularGap = Estimate{}, Estimate{}
		return chain, nil
	case components > 1 && n > denseModulusNodes:
		chain.Route = Automatic
		return chain, nil
	}
	if gap, route, err := secondModulus(ctx, rows, columns, options); optional("the second eigenvalue", err) {
		chain.AbsGap, chain.Route = gap, route
	}
	if components == 1 && chain.Stationary == nil && p.NonNegative() && failure == nil {
		pi, err := stationary(ctx, columns, chain.AbsGap.Value)
		if chain.Underflows = errors.Is(err, errUnderflow); optional("the contraction factor", err) {
			chain.Stationary = pi
		}
	}
	if components == 1 && chain.Stationary != nil && failure == nil {
		if gap, err := singularGap(ctx, rows, columns, chain.Stationary, options); optional("the contraction factor", err) {
			chain.SingularGap = gap
		}
	}
	return chain, failure
}

// IsPeriodic reports whether a chain on a strongly connected graph can return
// to a node only at multiples of some number of steps above 1. It then never settles.
func IsPeriodic(p *matrix.General, g *topologies.Graph) bool {
	for node := range p.Nodes() {
		if p.Diagonal(node) != 0 {
			return false
		}
	}
	return g.Period() > 1
}

// closedClasses counts the strong components that a chain cannot leave. Each gives an eigenvalue 1.
func closedClasses(p *matrix.General, component []int32, components int) int {
	open := make([]bool, components)
	for node, own := range component {
		columns, _ := p.Row(node)
		if !open[own] && slices.ContainsFunc(columns, func(to int32) bool { return component[to] != own }) {
			open[own] = true
			components--
		}
	}
	return components
}

func singularGap(ctx context.Context, rows, columns *matrix.General, pi []float64, options Options) (Estimate, error) {
	root, scaled, moved := roots(pi), make([]float64, len(pi)), make([]float64, len(pi))
	m := implicit{null: root, hi: 1, work: 2 * entries(rows), multiply: func(dst, v []float64) {
		columns.Multiply(moved, floats.MulTo(scaled, v, root))
		floats.Div(moved, pi)
		rows.Multiply(scaled, moved)
		for k := range dst {
			dst[k] = v[k] - root[k]*scaled[k]
		}
	}}
	if !rows.NonNegative() {
		m.lo = 1 - infinityNorm(rows)*infinityNorm(columns)
	}
	squared, err := m.least(ctx, options)
	return RootGap(squared), err
}

func infinityNorm(p *matrix.General) (norm float64) {
	for row := range p.Nodes() {
		_, weights := p.Row(row)
		norm = max(norm, floats.Norm(weights, 1)+math.Abs(p.Diagonal(row)))
	}
	return norm
}

const (
	eliminatedNodes = 4000
	// Below this, the weights of push-sum would underflow.
	leastProbability = 1e-250
)

var (
	errUnderflow = errors.New("some nodes hold less than 1e-250 of the stationary distribution")
	errUnsettled = errors.New("the stationary distribution settles too slowly to be found")
)

// stationary returns π = Cπ, with every entry good to its own last digits.
func stationary(ctx context.Context, c *matrix.General, absGap float64) (pi []float64, err error) {
	n := float64(c.Nodes())
	if work := 40 / absGap * entries(c); n <= eliminatedNodes && !(work < min(n*n*n/10, maxWork/16)) {
		pi = eliminate(c)
	} else if work > maxWork {
		return nil, errUnsettled
	} else if pi, err = iteratePowers(ctx, c); err != nil {
		return nil, err
	}
	if floats.Scale(1/floats.Sum(pi), pi); floats.HasNaN(pi) || slices.Min(pi) < leastProbability {
		return nil, errUnderflow
	}
	return pi, nil
}

func iteratePowers(ctx context.Context, c *matrix.General) ([]float64, error) {
	pi, next := uniformUnit(c.Nodes()), make([]float64, c.Nodes())
	least := math.Inf(1)
	for step := 1; float64(step)*entries(c) < maxWork/8; step++ {
		c.Multiply(next, pi)
		if pi, next = next, pi; step%16 != 0 {
			continue
		}
		change := 0.0
		for k := range pi {
			change = max(change, math.Abs(pi[k]-next[k])/max(pi[k], leastProbability))
		}
		// At a hub, rounding can keep the change above the first limit.
		if change <= 8*ulp || change >= least && change < 1e-13 || ctx.Err() != nil {
			return pi, ctx.Err()
		}
		least = min(least, change)
	}
	return nil, errUnsettled
}

// eliminate is the method of Grassmann, Taksar and Heyman, which never subtracts.
func eliminate(c *matrix.General) []float64 {
	n := c.Nodes()
	p := denseOf(c.T())
	for last := n - 1; last > 0; last-- {
		moves := p.Row(last)[:last]
		leaving := floats.Sum(moves)
		for node := range last {
			row := p.Row(node)
			if row[last] /= leaving; row[last] != 0 {
				floats.AddScaled(row[:last], row[last], moves)
			}
		}
	}
	pi := make([]float64, n)
	pi[0] = 1
	for node := range n - 1 {
		floats.AddScaled(pi[node+1:], pi[node], p.Row(node)[node+1:])
	}
	return pi
}
