// Command readtime prints how long the library takes to load a file, and how
// much it found there, for the race against Python.
//
//	readtime graph|data FILE
package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/topologies/graphio"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: readtime graph|data FILE")
	}
	began := time.Now()
	count, err := read(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(time.Since(began).Seconds(), count)
}

// read returns the number of edges or of rows.
func read(kind, path string) (int, error) {
	if kind == "graph" {
		file, err := graphio.Read(path, graphio.Options{})
		if err != nil {
			return 0, err
		}
		return file.Graph.Edges(), nil
	}
	data, err := problem.Read(path, problem.ReadOptions{})
	if err != nil {
		return 0, err
	}
	return data.Rows(), nil
}
