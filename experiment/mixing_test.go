package experiment_test

import (
	"math"
	"testing"

	"github.com/gossipcalc/gossipcalc/experiment"
)

// The limit holds 5 dense matrices, where squaring would need over 15.
func TestOnlySquaringNeedsMuchMemory(t *testing.T) {
	for spec, found := range map[string]bool{"path:400": true, "directed-ring:400": false} {
		options := experiment.Defaults()
		network := must(experiment.Open(t.Context(), spec, options))
		want := must(experiment.AnalyzeMixing(t.Context(), network, 0.25, 0.951, options)).Mixing.TVTime
		options.MaxMemory = 5 * 8 * 400 * 400
		got := must(experiment.AnalyzeMixing(t.Context(), network, 0.25, 0.951, options))
		if time := got.Mixing.TVTime; !want.Finite() || time.Finite() != found || found && time != want {
			t.Errorf("%s: %v steps with the notes %q, and %v without a limit", spec, time, got.Notes, want)
		}
	}
}

// At a distance of 1/2 the lower bound is 0, and says nothing of how slow the chain is.
func TestATimeThatRoundingDecidesIsLeftOut(t *testing.T) {
	network := opened(t, edgeFile(t, "0 1 1\n1 2 1e-97\n2 3 1\n3 4 1\n"), func(o *experiment.Options) { o.Weighted = true })
	if time := mixingOf(t, network, 0.5).TVTime; !math.IsNaN(float64(time)) {
		t.Errorf("the mixing time is given as %v", time)
	}
}
