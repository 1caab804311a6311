package experiment_test

import (
	"context"
	"errors"
	"testing"

	"github.com/gossipcalc/gossipcalc/experiment"
)

func TestWholeSpectrumStopsWithItsContext(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, spec := range []string{"ring:60", "directed-ring:60"} {
		network := must(experiment.Open(t.Context(), spec, experiment.Defaults()))
		if all := must(experiment.WholeSpectrumContext(t.Context(), network, experiment.Defaults())); len(all.Real) != 60 {
			t.Errorf("%s has %d eigenvalues", spec, len(all.Real))
		}
		if _, err := experiment.WholeSpectrumContext(ended, network, experiment.Defaults()); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: the error is %v", spec, err)
		}
	}
}
