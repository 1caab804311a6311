package finitesum_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/finitesum"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
)

func ExampleSum_SAGA() {
	ctx := context.Background()
	p, err := problem.Open(ctx, problem.Source{Name: "dense:rows=1000,features=10"}, problem.Options{Lambda: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	sum, err := finitesum.New(p)
	if err != nil {
		log.Fatal(err)
	}
	step := sum.Theory.SAGAStep()
	guarantee, _ := sum.Theory.SAGA(step)
	result := algorithms.Run(ctx, algorithms.Settings{Eps: 1e-6}, sum.SAGA(step, rand.New(rand.NewPCG(1, 2))))
	fmt.Printf("%d passes, of at most %.0f\n", result.Measured/p.Rows(), guarantee.Count(1e-6)/float64(p.Rows()))
	// Output: 22 passes, of at most 228
}
