package networksum_test

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/decentralized"
	"github.com/gossipcalc/gossipcalc/algorithms/networksum"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/chebyshev"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/topologies"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleSum_Synchronous() {
	ctx := context.Background()
	w := must(matrix.New(must(topologies.Generate("grid:3x3", 1)), matrix.Metropolis))
	ends := must(spectral.Compute(ctx, w, spectral.Options{}))
	p := must(problem.Open(ctx, problem.Source{Name: "dense:rows=200,features=10"}, problem.Options{Nodes: w.Nodes(), Lambda: 0.01}))
	setting := must(decentralized.NewSetting(ctx, p, w, chebyshev.Interval{Lo: ends.Gap.Lower(), Hi: ends.Top.Upper()}, 0))

	adfs := must(networksum.New(setting)).Synchronous(1)
	result := algorithms.Run(ctx, algorithms.Settings{Eps: 1e-6, Tau: 5}, adfs.Start(rand.New(rand.NewPCG(1, 2))))
	fmt.Printf("%d iterations, of at most %.0f\n", result.Measured, adfs.Guarantee(ctx).Count(1e-6))
	// Output: 7364 iterations, of at most 14702
}
