package experiment

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/auc"
)

// Ranking methods minimise a loss over pairs of rows, the problem "auc".
const Ranking Kind = "ranking"

const (
	rankingProblem = "auc"

	// The error of dual averaging falls by about half for ten times the work. So
	// unless eps is within its reach, it runs for a fixed number of iterations.
	rankingReach      = 0.01
	rankingIterations = 10_000
)

// prepareRanking solves the ranking problem on the rows of the case's logistic one.
func (c *Case) prepareRanking(ctx context.Context) (err error) {
	c.sums.ranking, err = auc.New(ctx, c.problem)
	return err
}

// summarizeRanking replaces what a summary says of the logistic problem.
func (c *Case) summarizeRanking(summary *ProblemSummary) {
	summary.OptimalValue = Number(c.sums.ranking.OptimalValue)
	summary.KappaGlobal, summary.KappaLocal, summary.KappaSample = Missing(), Missing(), Missing()
}

func planRanking(asynchronous bool) func(context.Context, *Case) (Plan, error) {
	return func(_ context.Context, c *Case) (Plan, error) {
		w, err := c.Network.W()
		if err != nil {
			return Plan{}, err
		}
		method, err := c.sums.ranking.DualAveraging(w.Graph(), asynchronous)
		if err != nil {
			return Plan{}, err
		}
		start := func(source *rand.Rand) algorithms.Method { return method.Start(c.Options.Tau, source) }
		plan := c.sampledPlan("auc-dual-averaging", math.NaN(), method.Bytes(), start, Parameter{"pairs", c.sums.ranking.Pairs})
		plan.Bound = Unknown("the published one holds a term that depends on the run")
		plan.Notes = []string{"gradients: each is that of one pair of rows"}
		if c.rankingBudget() > 0 {
			plan.Review = func(o *Outcome) {
				if o.Status == algorithms.Stopped && o.Iterations == rankingIterations {
					o.Reason = fmt.Sprintf("an eps below %g is taken to be out of reach, so it ran %d iterations; --iterations sets another number", rankingReach, rankingIterations)
				}
			}
		}
		return c.keepsItsStep(plan), nil
	}
}

// rankingBudget returns the iterations that a ranking method runs although none were asked for, or 0.
func (c *Case) rankingBudget() int {
	if c.sums.ranking == nil || c.Options.Iterations > 0 || c.Options.Eps >= rankingReach {
		return 0
	}
	return rankingIterations
}
