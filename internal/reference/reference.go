// Package reference loads, for tests, the expected values that independent
// implementations produced.
package reference

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Path returns the location of a file in testdata/reference.
func Path(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", "testdata", "reference", name)
}

// Load decodes a JSON file of testdata/reference.
func Load[T any](t testing.TB, name string) (values T) {
	t.Helper()
	text, err := os.ReadFile(Path(name))
	if err == nil {
		err = json.Unmarshal(text, &values)
	}
	if err != nil {
		t.Fatal(err)
	}
	return values
}

// Spec translates the name of a reference graph, whose numbers are not always node counts.
func Spec(name string) string {
	family, size, _ := strings.Cut(name, ":")
	var a, b int
	_, _ = fmt.Sscanf(size, "%d,%d", &a, &b) // most have only a
	switch family {
	case "kring":
		return fmt.Sprintf("ring:%d,k=%d", a, b)
	case "bipartite":
		return fmt.Sprintf("bipartite:%dx%d", a, b)
	case "hypercube":
		return fmt.Sprint("hypercube:", 1<<a)
	case "barbell":
		return fmt.Sprint("barbell:", 2*a)
	case "lollipop":
		return fmt.Sprintf("lollipop:%d,clique=%d", a+b, a)
	}
	return name
}
