package bounds

import "math"

// A Chain is the instance behind the lower bounds of Nesterov and of Scaman,
// Bach, Bubeck, Lee and Massoulié, cut to a finite length. Its optimum has the
// coordinates q, q², .., and a method that starts at 0 and combines gradients,
// local solves and neighbours' vectors reaches them one at a time.
//
// Its bounds hold on this instance only: on other data a run may be faster.
type Chain struct {
	Nodes    int     // on a path
	Side     int     // how many nodes at each end hold data
	Features int     // the length of the chain
	Kappa    float64 // the local condition number
}

// NewChain returns the strongest instance for a path, long enough that its end does not matter at eps.
func NewChain(nodes int, kappa, eps float64) Chain {
	c := Chain{Nodes: nodes, Side: (nodes + 5) / 6, Kappa: kappa}
	c.Features = max(2, int(math.Ceil(math.Log(eps/100)/math.Log(c.Ratio()))))
	return c
}

// Ratio returns q.
func (c Chain) Ratio() float64 {
	excess := min(1, 2*float64(c.Side)/float64(c.Nodes)) * (c.Kappa - 1)
	return excess / math.Pow(math.Sqrt(1+excess)+1, 2)
}

// Distance returns the rounds that a message needs from one side to the other.
func (c Chain) Distance() int { return c.Nodes - 2*c.Side + 1 }

// Error returns the least relative error after so many gradients or solves a node and so many rounds.
func (c Chain) Error(gradients, rounds float64) float64 {
	reached := min(float64(c.Features), gradients)
	if c.Nodes > 1 {
		reached = min(reached, 1+math.Floor(rounds/float64(c.Distance())))
	}
	return math.Sqrt((math.Pow(c.Ratio(), 2*reached) - c.tail()) / (1 - c.tail()))
}

// Gradients returns the fewest gradients or solves a node that can reach eps.
func (c Chain) Gradients(eps float64) float64 {
	return max(0, math.Ceil(math.Log(eps*eps*(1-c.tail())+c.tail())/(2*math.Log(c.Ratio()))))
}

// Rounds returns the fewest rounds that can reach eps.
func (c Chain) Rounds(eps float64) float64 { return max(0, c.Gradients(eps)-1) * float64(c.Distance()) }

func (c Chain) tail() float64 { return math.Pow(c.Ratio(), 2*float64(c.Features)) }
