package topologies_test

import (
	"fmt"
	"log"

	"github.com/gossipcalc/gossipcalc/topologies"
)

func ExampleGenerate() {
	g, err := topologies.Generate("torus:2x4", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Nodes(), g.Edges(), g.Neighbors(0))
	// Output: 8 12 [1 3 4]
}

func ExampleSpec_ClosedForm() {
	spec, err := topologies.ParseSpec("ring:1e9,k=2")
	if err != nil {
		log.Fatal(err)
	}
	shape, _ := spec.Shape()
	form, _ := spec.ClosedForm()
	fmt.Printf("diameter %d, eigenvalues %.4g to %.4g\n", shape.Diameter, form.Mu2, form.MuMax)
	// Output: diameter 250000000, eigenvalues 1.974e-16 to 6.25
}
