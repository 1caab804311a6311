package optimal_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gossipcalc/gossipcalc/spectral/optimal"
	"github.com/gossipcalc/gossipcalc/topologies"
)

func ExampleFDLA() {
	g, err := topologies.Generate("grid:4x6", 1)
	if err != nil {
		log.Fatal(err)
	}
	best, err := optimal.FDLA(context.Background(), g, optimal.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d weights reach %.6f, and none beat %.6f\n", len(best.Weights), best.AbsGap, best.AbsGapUpper)
	// Output: 38 weights reach 0.107124, and none beat 0.107124
}
