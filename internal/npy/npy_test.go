package npy

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func load(data []byte) (*Array, []float64, error) {
	a, err := Parse(data)
	if err != nil {
		return nil, nil, err
	}
	values, err := a.Floats(1 << 20)
	return a, values, err
}

// savedByNumPy returns one small table in many dtypes and layouts.
func savedByNumPy(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("../../testdata/formats/table-*.npy")
	if len(paths) == 0 {
		t.Fatal("no test files")
	}
	saved := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		saved[filepath.Base(path)] = data
	}
	return saved
}

func TestEveryType(t *testing.T) {
	for name, data := range savedByNumPy(t) {
		want := []float64{1, 0, -3, 4, 5, -100}
		if strings.HasPrefix(name, "table-u") {
			want = []float64{1, 0, 3, 4, 5, 100}
		}
		if a, got, err := load(data); err != nil || !slices.Equal(got, want) || !slices.Equal(a.Shape, []int{2, 3}) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
		for length := range data {
			if _, _, err := load(data[:length]); err == nil {
				t.Errorf("%s: its first %d bytes were accepted", name, length)
			}
		}
	}
}

func encode(t *testing.T, dtype string, values []float64, shape ...int) []byte {
	var file bytes.Buffer
	if err := WriteHeader(&file, dtype, shape...); err != nil {
		t.Fatal(err)
	}
	if err := WriteValues(&file, values); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestLargeFortranArray(t *testing.T) {
	const rows, columns = 9001, 5
	values := make([]float64, rows*columns)
	for k := range values {
		values[k] = float64(k%rows*columns + k/rows)
	}
	_, got, err := load(bytes.Replace(encode(t, "<f8", values, rows, columns), []byte("False"), []byte("True "), 1))
	if slices.Sort(values); err != nil || !slices.Equal(got, values) {
		t.Errorf("the array was not transposed (error: %v)", err)
	}
}

func TestRefusals(t *testing.T) {
	for want, data := range map[string][]byte{
		"element [1, 0] is NaN": encode(t, "<f8", []float64{1, math.NaN()}, 2),
		"-Inf":                  encode(t, "<f8", []float64{math.Inf(-1)}, 1, 1),
		"truncated or corrupt":  encode(t, "<f8", []float64{1}, 1<<32, 1<<32),
		"astype(float)":         encode(t, "<c16", []float64{1, 1}, 1),
		`dtype "|O"`:            encode(t, "|O", nil, 1),
		"two dimensions":        encode(t, "<f8", []float64{1}, 1, 1, 1),
		"--max-memory":          encode(t, "|u1", make([]float64, 1<<15), 1<<18),
	} {
		if _, _, err := load(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, data := range savedByNumPy(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		a, values, err := load(data)
		if err != nil {
			return
		}
		count := 1
		for _, extent := range a.Shape {
			count *= extent
		}
		if len(values) != count || slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			t.Errorf("shape %v gave %v", a.Shape, values)
		}
	})
}
