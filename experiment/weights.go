package experiment

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/gossipcalc/gossipcalc/spectral/optimal"
)

// A WeightComparison sets the weight rules side by side on one graph.
type WeightComparison struct {
	Description
	Eps   float64       `json:"eps"`
	Rules []RuleOutcome `json:"rules"`
}

// A RuleOutcome is one rule's row of a WeightComparison. If it has a Reason, its numbers are missing.
type RuleOutcome struct {
	Name string `json:"name"`
	SpectrumSummary
	Rounds          Number `json:"rounds"`           // the bound for plain gossip
	ChebyshevRounds Number `json:"rounds_chebyshev"` // the bound with acceleration
	NonNegative     *bool  `json:"non_negative"`     // W is a Markov chain
	Reason          string `json:"reason,omitempty"`
}

// CompareWeights applies every symmetric weight rule to a network's graph. A
// given matrix comes first. If the context ends, it returns what has finished together with the context's error.
func CompareWeights(ctx context.Context, network *Network, options Options) (*WeightComparison, error) {
	if err := options.checkEps(); err != nil {
		return nil, err
	}
	if network.Graph.Directed || network.Is(Changing) {
		return nil, fmt.Errorf("the weight rules are for an undirected network that does not change; analyze describes %s", network.Graph.Name)
	}
	comparison := &WeightComparison{Description: network.withReasons(network.disconnected()), Eps: options.Eps}
	if network.Weights == givenWeights {
		comparison.Rules = append(comparison.Rules, network.ruleOutcome(options.Eps))
	}
	for _, rule := range weightRules() {
		if rule.walk != nil {
			continue
		}
		weighed, err := network, error(nil)
		if rule.name != network.Weights {
			if err = network.checkAffordable(rule, options); err == nil {
				weighed, err = weigh(ctx, network.from, rule, options)
			}
		}
		if ctx.Err() != nil {
			break
		} else if err == nil {
			comparison.Rules = append(comparison.Rules, weighed.ruleOutcome(options.Eps))
			continue
		}
		none := Missing()
		comparison.Rules = append(comparison.Rules, RuleOutcome{
			Name: rule.name, SpectrumSummary: summarizeSpectrum(unknownSpectrum()), Rounds: none, ChebyshevRounds: none,
			Reason: strings.TrimPrefix(err.Error(), network.Graph.Name+": "),
		})
	}
	return comparison, ctx.Err()
}

func (n *Network) ruleOutcome(eps float64) RuleOutcome {
	var rounds Rounds
	if n.Graph.Nodes > 1 {
		rounds, _ = n.rounds(eps) // the table shows why: the gaps are beside them
	}
	return RuleOutcome{Name: n.Weights, SpectrumSummary: n.Spectrum, Rounds: rounds.Gossip, ChebyshevRounds: rounds.Chebyshev, NonNegative: new(n.nonNegative)}
}

// checkAffordable keeps optimal weights that take long out of a comparison, unless Exact is set.
func (n *Network) checkAffordable(rule weightRule, options Options) error {
	const flopsASecond, iterations, patience = 4e10, 20, 5
	g := n.Graph
	trivial := g.Components > 1 || 2*g.Edges == g.Nodes*(g.Nodes-1)
	if rule.optimise == nil || options.Exact || trivial || g.Nodes > optimal.MaxNodes || g.Edges > optimal.MaxEdges {
		return nil
	}
	if seconds := iterations * (math.Pow(float64(g.Edges), 3)/3 + 30*math.Pow(float64(g.Nodes), 3)) / flopsASecond; seconds > patience {
		return fmt.Errorf("left out, since it would take roughly %.0f s; --exact includes it", seconds)
	}
	return nil
}
