package files

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func compress(t *testing.T, data []byte) []byte {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	return encoder.EncodeAll(data, nil)
}

func TestCompression(t *testing.T) {
	const want = "1 2\n2 3\n"
	packed := map[string][]byte{"zstd": compress(t, []byte(want))}
	for name, suffix := range map[string]string{"gzip": "gz", "bzip2": "bz2", "xz": "xz"} {
		var err error
		if packed[name], err = os.ReadFile("../../testdata/formats/path.edges." + suffix); err != nil {
			t.Fatal(err)
		}
	}
	for name, data := range packed {
		if file, err := FromReader("unnamed", bytes.NewReader(bytes.Repeat(data, 2)), 0); err != nil || string(file.Data) != want+want {
			t.Errorf("%s, two files joined: got %+v, %v", name, file, err)
		}
		for length := 6; length < len(data); length++ {
			if file, err := FromReader("cut", bytes.NewReader(data[:length]), 0); err == nil || !strings.Contains(err.Error(), name+" data is truncated") {
				t.Errorf("%s, cut to %d of %d bytes: got %+v, %v", name, length, len(data), file, err)
			}
		}
	}
}

// endless repeats its data for ever.
type endless struct {
	data []byte
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.data[e.at:])
	e.at = (e.at + n) % len(e.data)
	return n, nil
}

func TestLimits(t *testing.T) {
	frame := compress(t, bytes.Repeat([]byte("1 2\n"), 1<<20))
	for limit, want := range map[int64]string{0: "decompress it first", 1 << 24: "--max-memory"} {
		if _, err := FromReader("endless", &endless{data: frame}, limit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("limit %d: got %v, want an error with %q", limit, err, want)
		}
	}
}

func TestOpen(t *testing.T) {
	folder := t.TempDir()
	path, content := filepath.Join(folder, "A.MTX.gz"), bytes.Repeat([]byte("0123456"), 1<<20)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if file, err := Open(path, 0); err != nil || !bytes.Equal(file.Data, content) || file.Extension() != ".mtx" {
		t.Errorf("the file did not come back as written (error: %v)", err)
	}
	for path, want := range map[string]string{path: "--max-memory", folder: "folder", path + "x": ""} {
		if _, err := Open(path, 1<<20); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", path, err, want)
		}
	}
}

func TestText(t *testing.T) {
	for _, saved := range []string{"é\n\nb\n", "é\r\n\r\nb", "é\r\rb\r", "\ufeffé\n\r\nb", "\xff\xfe\xe9\x00\n\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\r\x00\r\x00b"} {
		if got, err := (&File{Data: []byte(saved)}).Text(); err != nil || string(got) != "é\n\nb\n" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}
