package report

import "github.com/gossipcalc/gossipcalc/experiment"

// figures lists what can be drawn of each kind of result, the main figure first.
func (r *Report) figures() []namedFigure {
	switch result := r.result.(type) {
	case *experiment.Comparison:
		return []namedFigure{
			{"convergence", func() (drawing, error) { return r.figure() }},
			named("prediction", []*experiment.Comparison{result}, predictionFigure),
		}
	case *experiment.Scaling:
		return scalingFigures(result)
	case *experiment.Analysis:
		return []namedFigure{named("spectrum", result, spectrumFigure)}
	case *experiment.WeightComparison:
		return []namedFigure{named("rules", result, rulesFigure)}
	case *experiment.MixingAnalysis:
		return []namedFigure{named("distance", result, distanceFigure)}
	case *experiment.Acceleration:
		return []namedFigure{named("polynomial", result, polynomialFigure)}
	case *experiment.Complexities:
		return complexityFigures(result)
	case *experiment.Spreading:
		return []namedFigure{named("spreading", result, newStrip)}
	}
	return nil
}
