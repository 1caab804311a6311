package experiment

import "math"

// A LowerBound is the least work that reaches eps on the hard instance, for any
// method that starts at 0 and combines gradients, solves and neighbours' vectors.
type LowerBound struct {
	Passes Number `json:"passes"` // gradients or solves of a node's whole function
	Rounds Number `json:"rounds"`
	Side   int    `json:"side"` // the nodes that hold data at each end of the path
}

func (c *Case) lowerBound() *LowerBound {
	hard, eps := c.problem.Hard, c.Options.Eps
	if hard == nil {
		return nil
	}
	return &LowerBound{Passes: Number(hard.Gradients(eps)), Rounds: Number(hard.Rounds(eps)), Side: hard.Side}
}

// leastIterations turns the lower bound into iterations of a run, from what
// those cost. It is missing unless the run converged on the hard instance.
// The counts of randomised methods are means, to which the bound does not speak.
func (c *Case) leastIterations(kind Kind, plan Plan, o *Outcome) Number {
	if c.problem == nil || c.problem.Hard == nil || plan.Randomized || !(o.Measured > 0) {
		return Missing()
	}
	last, least := o.Trace[len(o.Trace)-1], c.lowerBound()
	iterations, rows := float64(last.Iteration), float64(c.problem.MaxBlock())
	if c.problem.Nodes() == 1 && last.Cost.Solves > 0 { // one solve of the only function is the answer
		return Missing()
	}
	needed := 0.0
	if kind == OneMachine {
		rows = float64(c.problem.Rows())
	} else if least.Rounds > 0 {
		needed = float64(least.Rounds) * iterations / last.Cost.Rounds
	}
	return Number(math.Ceil(max(needed, float64(least.Passes)*rows*iterations/(last.Cost.Gradients+last.Cost.SolveRows))))
}
