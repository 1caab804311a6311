//go:build unix

package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func put(text string, outcome error) func(io.Writer) error {
	return func(w io.Writer) error {
		io.WriteString(w, text)
		return outcome
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	folder := t.TempDir()
	path, failure := filepath.Join(folder, "out"), errors.New("failure")
	must(t, Write(path, put("old", nil)))
	if err := Write(path, put(string(make([]byte, 1<<20)), failure)); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	holds(t, path, "old")
	for _, bad := range []string{folder, filepath.Join(folder, "missing", "out")} {
		if Write(bad, put("new", nil)) == nil {
			t.Errorf("writing %s gave no error", bad)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestWriteKeepsLinkAndPermissions(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "out"), filepath.Join(folder, "link")
	must(t, os.Symlink("out", link), Write(link, put("old", nil)), os.Chmod(path, 0o660), Write(link, put("new", nil)))
	holds(t, path, "new")
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o660 {
		t.Errorf("got %v, %v; want mode 0660", info, err)
	}
}

func TestWriteToPipe(t *testing.T) {
	path, done := filepath.Join(t.TempDir(), "pipe"), make(chan error)
	must(t, syscall.Mkfifo(path, 0o600))
	go func() { done <- Write(path, put("text", nil)) }()
	if file, err := Open(path, 0); err != nil || string(file.Data) != "text" {
		t.Errorf("got %+v, %v", file, err)
	}
	must(t, <-done)
}

func TestWriteToRedirectedOutput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log, err := os.Create(path)
	must(t, err)
	defer func(original *os.File) { os.Stdout = original }(os.Stdout)
	os.Stdout = log
	must(t, Write("-", put("one ", nil)), Write(path, put("two", nil)), log.Close())
	holds(t, path, "one two")
	if Write("-", put("three", nil)) == nil {
		t.Error("writing to a closed output gave no error")
	}
}
