package journal_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gossipcalc/gossipcalc/internal/journal"
)

func TestEveryLineIsInTheFileBeforeItIsClosed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lines")
	file, err := journal.Open(path, func([]byte) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for k := range 50 {
		writers.Go(func() {
			if err := file.Append(fmt.Append(nil, k)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if data, _ := os.ReadFile(path); len(strings.Fields(string(data))) != 50 {
		t.Errorf("the file holds %q, want 50 lines", data)
	}
	if err := file.Close(); err != nil {
		t.Error(err)
	}
}
