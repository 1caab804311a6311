package report_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/gossipcalc/gossipcalc/experiment"
	"github.com/gossipcalc/gossipcalc/experiment/report"
)

func Example() {
	ctx, options := context.Background(), experiment.Defaults()
	options.Start, options.Methods = "spike", []string{"gossip", "chebyshev"}
	network, _ := experiment.Open(ctx, "path:10", options)
	comparison, _ := experiment.Compare(ctx, network, options)

	r := report.Comparison(comparison)
	var table strings.Builder
	_ = r.Write(&table, "csv")
	for line := range strings.Lines(table.String()) {
		fmt.Println(strings.Split(line, ",")[:6])
	}
	fmt.Println(r.Figures(), r.Plot(io.Discard, "svg"))
	// Output:
	// [name status order bound predicted measured]
	// [gossip converged 424 417 394 394]
	// [chebyshev converged 77 46 46 46]
	// [convergence prediction] <nil>
}
