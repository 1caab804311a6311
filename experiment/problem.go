package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gossipcalc/gossipcalc/algorithms/decentralized"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/bounds"
	"github.com/gossipcalc/gossipcalc/chebyshev"
	"gonum.org/v1/gonum/floats"
)

// ProblemOptions say what the nodes minimise. Without a problem or data, they average.
type ProblemOptions struct {
	// Problem is "average", "ridge", "logistic" or "auc". With data alone, it is logistic if there are two labels.
	Problem string
	// Data is a file or a recipe, as for problem.Source. With a problem alone, it is "dense".
	Data       string
	Label      string         // see problem.ReadOptions
	DataHeader problem.Header // whether the first row of a CSV file of Data, or of Start, names its columns
	// DataValues takes the place of Data.
	DataValues *problem.Data
	// Objective, with one function for each node, takes the place of all these options.
	Objective *problem.Problem

	Split  problem.Split
	Lambda float64
	Kappa  float64 // if set, Lambda is chosen to give this local condition number
}

const averageProblem = "average"

func problemNames() []string {
	return []string{averageProblem, string(problem.Ridge), string(problem.Logistic), rankingProblem}
}

// Optimizes reports whether the options ask for the minimum of a loss, and not for averaging.
func (o ProblemOptions) Optimizes() bool {
	return o.Problem != averageProblem && (o.Problem != "" || o.hasData())
}

func (o ProblemOptions) hasData() bool {
	return o.Data != "" || o.DataValues != nil || o.Objective != nil
}

func (o Options) checkProblem() error {
	switch {
	case o.Problem != "" && !slices.Contains(problemNames(), o.Problem):
		return fmt.Errorf("unknown problem %q; the problems are %s", o.Problem, strings.Join(problemNames(), ", "))
	case o.Problem == averageProblem && o.hasData():
		return errors.New("averaging takes no --data; its values come from --start")
	case o.Problem == rankingProblem && o.Kappa != 0:
		return errors.New("with auc no node has a function of its own for --kappa to describe; give --lambda")
	}
	return o.problemOptions(1).Check()
}

func (o Options) problemOptions(nodes int) problem.Options {
	options := problem.Options{Nodes: nodes, Split: o.Split, Lambda: o.Lambda, Kappa: o.Kappa, Seed: o.Seed, MaxMemory: o.MaxMemory}
	if o.Problem == rankingProblem {
		options.Loss = problem.Logistic
	} else if o.Optimizes() {
		options.Loss = problem.Loss(o.Problem)
	}
	return options
}

// Problem returns what the case minimises, or nil if it averages.
func (c *Case) Problem() *problem.Problem { return c.problem }

// Sizes returns the numbers that the orders of the optimisation methods depend on.
func (c *Case) Sizes() bounds.Sizes { return c.sizes }

// Setting returns the case's problem, in its compact form, on its W, for the methods of package decentralized.
func (c *Case) Setting() (*decentralized.Setting, error) { return c.setting() }

func (c *Case) prepareProblem(ctx context.Context) (err error) {
	c.Options.stage("finding the optimum")
	if c.problem, err = c.openProblem(ctx); err != nil {
		return err
	}
	c.sizes = withProblem(c.Network.sizes(), c.problem)
	c.setting = sync.OnceValues(func() (*decentralized.Setting, error) {
		w, err := c.Network.W()
		if err != nil {
			return nil, err
		}
		compact, err := c.problem.Compact(ctx)
		if err != nil {
			return nil, err
		}
		s := c.Network.Eigenvalues
		return decentralized.NewSetting(ctx, compact, w, chebyshev.Interval{Lo: s.Gap.Lower(), Hi: s.Top.Upper()}, c.Options.MaxMemory)
	})
	if c.Options.Problem == rankingProblem {
		return c.prepareRanking(ctx)
	}
	return nil
}

func (c *Case) openProblem(ctx context.Context) (*problem.Problem, error) {
	o, nodes := c.Options, int(c.Network.Graph.Nodes)
	hard := o.Objective != nil && o.Objective.Hard != nil || o.Objective == nil && o.DataValues == nil && problem.IsHard(o.Data)
	switch {
	case hard && !c.Network.Is(AnySymmetric):
		return nil, errors.New("the hard instance is made for an undirected path:N that stays the same in every round")
	case hard && !c.Network.isPath():
		return nil, fmt.Errorf("the hard instance is made for path:N, not for %s", c.Network.Graph.Name)
	case o.Objective != nil && o.Objective.Nodes() != nodes:
		return nil, fmt.Errorf("the objective has %d functions, but %s has %d nodes", o.Objective.Nodes(), c.Network.Graph.Name, nodes)
	case o.Objective != nil:
		return o.Objective, nil
	case o.DataValues != nil:
		return problem.New(ctx, o.DataValues, o.problemOptions(nodes))
	}
	return o.problems.open(ctx, problem.Source{Name: c.dataName(), Label: o.Label, Header: o.DataHeader, Eps: o.Eps}, o.problemOptions(nodes))
}

// isPath reports whether each node is joined to the next and to no later one.
func (n *Network) isPath() bool {
	if n.Graph.Edges != n.Graph.Nodes-1 {
		return false
	}
	w, err := n.W()
	if err != nil {
		return false
	}
	for node := range w.Nodes() - 1 {
		if !slices.Contains(w.Graph().Neighbors(node), int32(node+1)) {
			return false
		}
	}
	return true
}

// sizes has the network's part of the sizes, and NaN for the rest.
func (n *Network) sizes() bounds.Sizes {
	g, spectrum := n.Graph, n.Eigenvalues
	s := bounds.UniformSizes(float64(g.Nodes), math.NaN(), math.NaN(), spectrum.Gap.Value, float64(g.Diameter))
	s.AbsGap, s.GapRatio, s.Degree = spectrum.AbsGap.Value, spectrum.GapRatio(), 2*float64(g.Edges)/float64(g.Nodes)
	if !g.Diameter.Finite() && g.DiameterBounds != nil {
		s.Diameter = float64(g.DiameterBounds[1])
	}
	return s
}

func withProblem(s bounds.Sizes, p *problem.Problem) bounds.Sizes {
	s.Rows = float64(p.Rows()) / float64(p.Nodes())
	s.KappaGlobal, s.KappaLocal, s.KappaSample, s.KappaRow = p.Global.Kappa(), p.Local.Kappa(), p.Sample.Kappa(), p.Sample.L/p.Global.Mu
	s.KappaBatch, s.KappaMeanRow = p.Local.L/p.Sample.Mu, s.KappaSample
	if p.Data != nil {
		worst := 0.0
		for node := range p.Nodes() {
			lo, hi := p.Block(node)
			worst = max(worst, floats.Sum(p.SquaredNorms[lo:hi]))
		}
		s.KappaMeanRow = 1 + p.Loss.MaxCurvature()*worst/(s.Rows*p.Lambda)
	}
	return s
}

func (c *Case) problemKind() string {
	if c.sums.ranking != nil {
		return rankingProblem
	}
	return cmp.Or(string(c.problem.Loss), "custom")
}

func (c *Case) dataName() string {
	if c.Options.DataValues != nil || c.Options.Objective != nil {
		return ""
	}
	return cmp.Or(c.Options.Data, "dense:rows=100,features=10")
}

func (c *Case) summarizeProblem() ProblemSummary {
	p := c.problem
	summary := ProblemSummary{
		Kind: c.problemKind(), Data: c.dataName(), Rows: Missing(), Features: Number(p.Features()), Lambda: Missing(),
		KappaGlobal: Number(p.Global.Kappa()), KappaLocal: Number(p.Local.Kappa()), KappaSample: Missing(), OptimalValue: Number(p.OptimalValue),
	}
	if p.Data != nil {
		summary.Rows, summary.Lambda, summary.KappaSample, summary.Notes = Number(p.Rows()), Number(p.Lambda), Number(p.Sample.Kappa()), p.Data.Notes
	}
	if c.Options.Objective == nil && p.Hard == nil {
		summary.Split = string(cmp.Or(c.Options.Split, problem.Shuffled))
	}
	if c.sums.ranking != nil {
		c.summarizeRanking(&summary)
	}
	return summary
}
