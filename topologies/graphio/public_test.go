package graphio

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

func TestPublicGraphs(t *testing.T) {
	folder := os.Getenv("GOSSIPCALC_DATA")
	if folder == "" {
		t.Skip("GOSSIPCALC_DATA does not name the folder of public graphs")
	}
	type size struct{ Nodes, Edges int }
	type figures struct {
		Nodes, Edges, Components int
		Largest                  size `json:"largest_component"`
	}
	var expected struct{ Graphs map[string]figures }
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err == nil {
		err = json.Unmarshal(text, &expected)
	}
	if err != nil || len(expected.Graphs) == 0 {
		t.Fatalf("no expected figures: %v", err)
	}
	for name, want := range expected.Graphs {
		result, err := Read(filepath.Join(folder, name), Options{})
		if err != nil {
			t.Error(err)
			continue
		}
		g, largest := result.Graph, result.Graph.LargestComponent()
		if got := (figures{g.Nodes(), g.Edges(), g.Components(), size{largest.Nodes(), largest.Edges()}}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
