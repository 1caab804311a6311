package report

import (
	"fmt"

	"github.com/gossipcalc/gossipcalc/experiment"
)

// networkSections open every report on a network.
func networkSections(d experiment.Description) []section {
	g, s := d.Graph, d.Spectrum
	diameter := count(g.Diameter)
	if !g.Diameter.Finite() && g.DiameterBounds != nil {
		diameter = text(fmt.Sprintf("%d to %d", g.DiameterBounds[0], g.DiameterBounds[1]))
	}
	degree := integer(g.MinDegree)
	if g.MaxDegree > g.MinDegree {
		degree = text(fmt.Sprintf("%d to %d", g.MinDegree, g.MaxDegree))
	}
	ratioError := s.GapRatio * (s.GapError/s.Gap + s.LambdaMinError/(1-s.LambdaMin))
	return []section{
		{title: "Graph " + g.Name, notes: d.Notes, fields: []field{
			{"nodes", integer(g.Nodes)},
			{"edges", integer(g.Edges)},
			{"degree", degree},
			{"components", integer(g.Components)},
			{"bipartite", yesNo(g.Bipartite)},
			{"diameter", diameter},
		}},
		{title: fmt.Sprintf("Spectrum (%s weights, %s)", d.Weights, s.Method), fields: []field{
			{"gap", estimate(s.Gap, s.GapError)},
			{"abs_gap", estimate(s.AbsGap, s.AbsGapError)},
			{"lambda_min", estimate(s.LambdaMin, s.LambdaMinError)},
			{"gap_ratio", trusted(s.GapRatio, ratioError)},
		}},
	}
}

// Analysis reports the result of experiment.Analyze.
func Analysis(a *experiment.Analysis) *Report {
	mixing := text(fmt.Sprintf("%s to %s", count(a.Mixing.TVLower).text, count(a.Mixing.TVUpper).text))
	if a.Mixing.TVLower == a.Mixing.TVUpper || !a.Mixing.TVLower.Finite() {
		mixing = count(a.Mixing.TVLower)
	}
	return &Report{result: a, sections: append(networkSections(a.Description),
		section{title: fmt.Sprintf("Rounds to an error of %g, from the worst start", a.Eps), fields: []field{
			{"order, log(1/eps)/gap", count(a.Rounds.Order)},
			{"plain gossip", count(a.Rounds.Gossip)},
			{"with Chebyshev", count(a.Rounds.Chebyshev)},
		}},
		section{title: "Mixing", fields: []field{
			{"relaxation time", number(a.Mixing.RelaxationTime, 6)},
			{fmt.Sprintf("time to total variation %g", a.Mixing.Distance), mixing},
		}},
	)}
}
