package graphio_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/gossipcalc/gossipcalc/topologies/graphio"
)

func Example() {
	file := strings.NewReader("From;To\nOslo;New York\nNew York;Oslo\nNew York;Lima\n")
	result, err := graphio.ReadFrom(file, "routes.csv", graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	g := result.Graph
	for edge := range g.All() {
		fmt.Println(g.Name(edge.From), "to", g.Name(edge.To))
	}
	fmt.Println(strings.Join(result.Notes, "\n"))
	// Output:
	// Oslo to New York
	// New York to Lima
	// took "From;To" as a header
	// merged 1 repeated or opposite edge
	// mirrored 1 one-way arc (--directed keeps directions)
}
