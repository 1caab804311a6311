package experiment

import (
	"github.com/gossipcalc/gossipcalc/bounds"
)

// An Analysis tells how fast a network averages, without running anything.
type Analysis struct {
	Description
	Eps    float64 `json:"eps"`
	Rounds Rounds  `json:"rounds"`
	Mixing Mixing  `json:"mixing"`
}

// Rounds are what it takes to reach eps from the worst start.
type Rounds struct {
	Order     Number `json:"order"`     // log(1/eps)/gap
	Gossip    Number `json:"gossip"`    // the bound for plain gossip
	Chebyshev Number `json:"chebyshev"` // the bound with acceleration
}

// Mixing holds the relaxation time of W as a Markov chain, and spectral bounds
// on the time to come within a total-variation distance of the uniform distribution.
type Mixing struct {
	RelaxationTime Number  `json:"relaxation_time"`
	Distance       float64 `json:"tv_eps"`
	TVLower        Number  `json:"tv_lower"`
	TVUpper        Number  `json:"tv_upper"`
}

// The distance at which a mixing time is customarily quoted.
const customaryDistance = 0.25

// Analyze returns the rounds that a network needs to reach the options' eps, and its mixing times.
func Analyze(network *Network, options Options) (*Analysis, error) {
	if err := options.checkEps(); err != nil {
		return nil, err
	}
	s := network.Eigenvalues
	a := &Analysis{Description: network.withNotes(), Eps: options.Eps, Mixing: Mixing{Distance: customaryDistance}}
	if network.Graph.Nodes == 1 {
		a.Notes = append(a.Notes, "a single node has no second eigenvalue, and agrees with itself from the start")
		return a, nil
	}
	a.Rounds = Rounds{
		Order:     Number(bounds.GossipOrder(s.Gap.Value, options.Eps)),
		Gossip:    Number(bounds.Gossip{AbsGap: s.AbsGap.Lower()}.Count(options.Eps)),
		Chebyshev: Missing(),
	}
	if interval, err := shiftedInterval(s); err == nil {
		a.Rounds.Chebyshev = Number(interval.Degree(options.Eps))
	}
	lower, upper := s.MixingTimeBounds(customaryDistance, 1/float64(network.Graph.Nodes))
	a.Mixing.RelaxationTime, a.Mixing.TVLower, a.Mixing.TVUpper = Number(s.RelaxationTime()), Number(lower), Number(upper)
	if err := network.disconnected(); err != nil {
		a.Notes = append(a.Notes, err.Error())
	} else if !a.Rounds.Gossip.Finite() {
		a.Notes = append(a.Notes, whyGossipFails(s))
	}
	if !network.nonNegative {
		a.Mixing.TVLower, a.Mixing.TVUpper = Missing(), Missing()
		a.Notes = append(a.Notes, "W has negative entries, so it is not a Markov chain and has no total-variation mixing time")
	}
	return a, nil
}
