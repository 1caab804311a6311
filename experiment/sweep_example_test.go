package experiment_test

import (
	"context"
	"fmt"

	"github.com/gossipcalc/gossipcalc/experiment"
)

func ExampleSweep() {
	options := experiment.Defaults()
	options.Methods = []string{"gossip", "chebyshev"}
	var cases []experiment.SweepCase
	for _, nodes := range []int{32, 64, 128, 256} {
		cases = append(cases, experiment.SweepCase{Graph: fmt.Sprint("ring:", nodes), Options: options})
	}
	scaling, _ := experiment.Sweep(context.Background(), cases, experiment.SweepOptions{})
	for _, fit := range scaling.Fits {
		fmt.Printf("%s against %s: %.1f, in theory %.1f\n", fit.Method, fit.Against, fit.Exponent, fit.OrderExponent)
	}
	// Output:
	// gossip against nodes: 1.9, in theory 2.0
	// chebyshev against nodes: 1.0, in theory 1.0
	// gossip against gap: -0.9, in theory -1.0
	// chebyshev against gap: -0.5, in theory -0.5
}
