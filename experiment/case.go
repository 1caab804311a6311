package experiment

import (
	"context"
	"fmt"
	"sync"

	"github.com/gossipcalc/gossipcalc/algorithms/decentralized"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/bounds"
)

// A Case is a network and a problem on it: what the methods of one comparison share.
type Case struct {
	Network *Network
	Options Options

	averaging func() (*AveragingProblem, error)

	problem *problem.Problem // nil for averaging
	sizes   bounds.Sizes
	setting func() (*decentralized.Setting, error)
	sums    sums
}

func newCase(ctx context.Context, network *Network, options Options) (*Case, error) {
	c := &Case{Network: network, Options: options}
	c.averaging = sync.OnceValues(c.newAveragingProblem)
	if options.Optimizes() {
		return c, c.prepareProblem(ctx)
	}
	// Orders and bounds need no matrix, so they stand even for a family too large to build.
	if _, unbuilt := network.W(); unbuilt != nil && options.PredictOnly {
		return c, nil
	}
	_, err := c.averaging()
	return c, err
}

// suits returns why methods of a kind do not solve the case's problem, or nil if they do.
func (c *Case) suits(kind Kind) error {
	switch {
	case c.problem == nil && kind != Averaging:
		return fmt.Errorf("it minimises a loss, and the problem is averaging; give --data or --problem")
	case c.problem != nil && kind == Averaging:
		return fmt.Errorf("it averages, and the problem is %s", c.problemKind())
	case kind == Ranking && c.sums.ranking == nil:
		return fmt.Errorf("it is for --problem auc, and the problem is %s", c.problemKind())
	case kind != Ranking && c.sums.ranking != nil:
		return fmt.Errorf("it minimises a loss of single rows, and that of auc is over pairs")
	}
	return nil
}

// describe adds the case's problem to a comparison.
func (c *Case) describe(comparison *Comparison) {
	if c.problem == nil {
		c.describeAveraging(comparison)
		return
	}
	comparison.Problem, comparison.LowerBound = c.summarizeProblem(), c.lowerBound()
}

// A ProblemSummary tells what the nodes set out to compute. What does not apply is missing.
type ProblemSummary struct {
	Kind         string   `json:"kind"`
	Start        string   `json:"start,omitempty"`
	Data         string   `json:"data,omitempty"`
	Split        string   `json:"split,omitempty"`
	Rows         Number   `json:"rows"` // in all
	Features     Number   `json:"features"`
	Lambda       Number   `json:"lambda"`
	KappaGlobal  Number   `json:"kappa_global"` // L/μ of the mean function
	KappaLocal   Number   `json:"kappa_local"`  // L/μ over the nodes' functions
	KappaSample  Number   `json:"kappa_sample"` // of the worst row, with μ = λ
	OptimalValue Number   `json:"optimal_value"`
	Notes        []string `json:"notes,omitempty"` // what was done to the data
}

// Averages reports whether the problem is averaging, and not the minimum of a loss.
func (p ProblemSummary) Averages() bool { return p.Kind == averageProblem }
