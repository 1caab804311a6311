package gossipcalc_test

import (
	"context"
	"fmt"

	"github.com/gossipcalc/gossipcalc/experiment"
)

// How many rounds does Chebyshev acceleration save on a ring of 64 nodes?
func Example_acceleration() {
	options := experiment.Defaults()
	network, _ := experiment.Open(context.Background(), "ring:64", options)
	analysis, _ := experiment.Analyze(network, options)
	fmt.Println(analysis.Rounds.Gossip, "rounds without, and", analysis.Rounds.Chebyshev, "with")
	// Output: 4297 rounds without, and 148 with
}
