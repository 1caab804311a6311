package gossipcalc_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readmeBlock(t *testing.T, language string) string {
	readme, err := os.ReadFile("README.md")
	_, rest, found := strings.Cut(strings.ReplaceAll(string(readme), "\r", ""), "```"+language+"\n")
	if err != nil || !found {
		t.Fatalf("the README has no %s block (%v)", language, err)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// counts returns each line that holds a method's name and its four counts.
func counts(output string) (rows []string) {
	for _, match := range regexp.MustCompile(`[a-z-]+(?:[ │]+\d+){4}`).FindAllString(output, -1) {
		rows = append(rows, strings.Join(strings.Fields(strings.ReplaceAll(match, "│", "")), " "))
	}
	return rows
}

func TestTheReadmeProgramAndCommandPrintTheReadmeTable(t *testing.T) {
	program := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(program, []byte(readmeBlock(t, "go")), 0o600); err != nil {
		t.Fatal(err)
	}
	want := counts(readmeBlock(t, "text"))
	for _, args := range [][]string{{"run", program}, {"run", "./cmd/gossipcalc", "compare", "grid:32x32"}} {
		output, err := exec.Command("go", args...).CombinedOutput()
		if got := counts(string(output)); err != nil || len(want) != 3 || !slices.Equal(got, want) {
			t.Errorf("go %v: %v\n%s\nwant %q", args, err, output, want)
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	docs, _ := filepath.Glob("docs/*.md")
	for _, page := range append(docs, "README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
