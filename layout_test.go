package gossipcalc_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A package may import only from its own layer and those before it.
func TestImportsFlowOneWay(t *testing.T) {
	const module = "github.com/gossipcalc/gossipcalc/"
	layers := []string{"internal", "topologies", "matrix", "spectral", "chebyshev", "bounds", "algorithms", "experiment", "cmd", "notebooks", "benchmarks"}
	layer := func(path string) int {
		if path == module+"internal/awkward" {
			path = "topologies" // it makes graphs, for tests only
		}
		folder, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(layers, folder)
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) {
				if checked++; layer(imported) < 0 || layer(imported) > layer(paths[0]) {
					t.Errorf("%s imports %s", paths[0], imported)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no import was checked")
	}
}
