package experiment_test

import (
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
