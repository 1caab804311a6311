package decentralized_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/decentralized"
	"github.com/gossipcalc/gossipcalc/algorithms/predict"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/chebyshev"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/spectral"
	"github.com/gossipcalc/gossipcalc/topologies"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func Example() {
	const eps = 1e-6
	ctx := context.Background()
	w := must(matrix.New(must(topologies.Generate("ring:8", 1)), matrix.Metropolis))
	ends := must(spectral.Compute(ctx, w, spectral.Options{}))
	p := must(problem.New(ctx, problem.Gaussian(problem.Ridge, 160, 5, 1), problem.Options{Nodes: 8, Loss: problem.Ridge, Lambda: 0.01}))
	setting := must(decentralized.NewSetting(ctx, p, w, chebyshev.Interval{Lo: ends.Gap.Lower(), Hi: ends.Top.Upper()}, 0))

	msda := must(setting.MSDA(0))
	prediction := must(msda.Predict(ctx, predict.Options{Eps: eps}))
	result := algorithms.Run(ctx, algorithms.Settings{Eps: eps}, msda.Start())
	fmt.Println("bound", msda.Guarantee.Count(eps), "predicted", prediction.Count, "measured", result.Measured)
	// Output: bound 174 predicted 65 measured 65
}
