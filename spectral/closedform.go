package spectral

import (
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/topologies"
)

// OfFamily returns the spectrum that a rule gives a graph family, without
// building the graph, if the family has a closed form and the rule weighs all its edges alike.
func OfFamily(spec *topologies.Spec, rule matrix.Rule) (Spectrum, bool) {
	form, known := spec.ClosedForm()
	shape, shaped := spec.Shape()
	if !known || !shaped {
		return Spectrum{}, false
	}
	weight, constant := rule.Constant(shape.MaxDegree, form.UniformMaxDegree)
	if !constant {
		return Spectrum{}, false
	}
	scaled := func(mu float64) Estimate { return Estimate{mu, 4 * ulp * mu}.Scaled(weight) }
	gap, top := scaled(form.Mu2), scaled(form.MuMax)
	if rule == matrix.MetropolisHastings && shape.Bipartite && shape.MinDegree == shape.MaxDegree {
		top = Estimate{Value: 2}
	}
	return FromEnds(gap, top, ClosedForm), true
}
