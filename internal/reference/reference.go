// Package reference loads, for tests, the expected values that independent
// implementations produced.
package reference

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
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
