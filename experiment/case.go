package experiment

import (
	"context"
	"fmt"
	"sync"
)

// A Case is a network and a problem on it: what the methods of one comparison share.
type Case struct {
	Network *Network
	Options Options

	averaging func() (*AveragingProblem, error)
}

func newCase(_ context.Context, network *Network, options Options) (*Case, error) {
	c := &Case{Network: network, Options: options}
	c.averaging = sync.OnceValues(c.newAveragingProblem)
	// Orders and bounds need no matrix, so they stand even for a family too large to build.
	if _, unbuilt := network.W(); unbuilt != nil && options.PredictOnly {
		return c, nil
	}
	_, err := c.averaging()
	return c, err
}

// suits returns why methods of a kind do not solve the case's problem, or nil if they do.
func (c *Case) suits(kind Kind) error {
	if kind != Averaging {
		return fmt.Errorf("it is a method of the kind %q, and the problem is averaging", kind)
	}
	return nil
}

// describe adds the case's problem to a comparison.
func (c *Case) describe(comparison *Comparison) {
	c.describeAveraging(comparison)
}

// A ProblemSummary tells what the nodes set out to compute. What does not apply is missing.
type ProblemSummary struct {
	Kind         string `json:"kind"`
	Start        string `json:"start,omitempty"`
	Rows         Number `json:"rows"` // in all
	Features     Number `json:"features"`
	Lambda       Number `json:"lambda"`
	KappaGlobal  Number `json:"kappa_global"`
	KappaLocal   Number `json:"kappa_local"`
	KappaSample  Number `json:"kappa_sample"`
	OptimalValue Number `json:"optimal_value"`
}
