package experiment

import (
	"context"
	"fmt"
	"strings"

	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/spectral/optimal"
	"github.com/gossipcalc/gossipcalc/topologies"
)

// A weightRule is one value of --weights.
type weightRule struct {
	name, summary string
	solve         func(context.Context, *topologies.Graph, spectral.Options) (*matrix.W, spectral.Spectrum, error)
	closedForm    func(*topologies.Spec) (unbuilt, bool)
}

// unbuilt is what is known of a family's W before it is built, and how to build it.
type unbuilt struct {
	spectrum    spectral.Spectrum
	nonNegative bool
	weigh       func(*topologies.Graph) (*matrix.W, error)
}

func weightRules() []weightRule {
	var rules []weightRule
	for _, rule := range matrix.Rules() {
		rules = append(rules, localRule(rule))
	}
	return append(rules, weightRule{
		name: "best-constant", summary: "the fastest single weight, 2/(mu_2 + mu_max); the diagonal may be negative",
		solve: optimal.BestConstant, closedForm: bestConstantOfFamily,
	})
}

func findRule(name string) (weightRule, error) {
	var names []string
	for _, rule := range weightRules() {
		if rule.name == name {
			return rule, nil
		}
		names = append(names, rule.name)
	}
	return weightRule{}, fmt.Errorf("unknown weight rule %q; the rules are %s", name, strings.Join(names, ", "))
}

// solvedRule is a rule whose spectrum always comes from the eigensolver.
func solvedRule(name, summary string, weigh func(*topologies.Graph) (*matrix.W, error)) weightRule {
	solve := func(ctx context.Context, g *topologies.Graph, options spectral.Options) (*matrix.W, spectral.Spectrum, error) {
		w, err := weigh(g)
		if err != nil {
			return nil, spectral.Spectrum{}, err
		}
		spectrum, err := spectral.Compute(ctx, w, options)
		return w, spectrum, err
	}
	return weightRule{name, summary, solve, func(*topologies.Spec) (unbuilt, bool) { return unbuilt{}, false }}
}

func localRule(local matrix.Rule) weightRule {
	weigh := func(g *topologies.Graph) (*matrix.W, error) { return matrix.New(g, local) }
	rule := solvedRule(local.String(), local.Summary(), weigh)
	rule.closedForm = func(spec *topologies.Spec) (unbuilt, bool) {
		spectrum, ok := spectral.OfFamily(spec, local)
		return unbuilt{spectrum, true, weigh}, ok
	}
	return rule
}

func bestConstantOfFamily(spec *topologies.Spec) (unbuilt, bool) {
	base, ok := localRule(matrix.MaxDegree).closedForm(spec)
	if !ok {
		return unbuilt{}, false
	}
	factor, spectrum := optimal.Balance(base.spectrum)
	shape, _ := spec.Shape()
	degree := float64(shape.MaxDegree)
	return unbuilt{spectrum, factor*degree <= degree+1, func(g *topologies.Graph) (*matrix.W, error) {
		w, err := base.weigh(g)
		if err != nil {
			return nil, err
		}
		return w.Scaled(factor), nil
	}}, true
}
