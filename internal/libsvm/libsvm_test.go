package libsvm

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gossipcalc/gossipcalc/internal/files"
)

func decode(text string) (*Data, error) {
	return Decode(&files.File{Data: []byte(text), MaxMemory: 1 << 28})
}

var accepted = map[string]Data{
	"+1 0:1 2:3\n-1 1:2\n": {2, 3, []float64{1, -1}, []int{0, 2, 3}, []int32{0, 2, 1}, []float64{1, 3, 2}, []string{"counted features from 0, since that index occurs"}},
	"1 3:1 1:2\n-1 2:5":    {2, 3, []float64{1, -1}, []int{0, 2, 3}, []int32{0, 2, 1}, []float64{2, 1, 5}, []string{"sorted the features of 1 row"}},
	"\ufeff# a: b\r\n2.5 qid:3\t1:.5 4:0 # c: d\r\n\r\n7\r\n0 2:-1e2 \r\n": {
		3, 4, []float64{2.5, 7, 0}, []int{0, 1, 1, 2}, []int32{0, 1}, []float64{0.5, -100}, []string{"ignored the query ids"}},
}

func TestAccepted(t *testing.T) {
	for text, want := range accepted {
		got, err := decode(text)
		if err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"1 2:1 2:4":                     "line 1: index 2 appears twice",
		"1 1:1\n1 2:nan":                `line 2: the value in "2:nan"`,
		"inf 1:1":                       "label",
		"1,2 1:1":                       "label",
		"1:1 2:1":                       "label",
		"1 1:1 2:":                      "line 1",
		"1 -1:1":                        "expected index:value",
		"1 2 3":                         "expected index:value",
		"1 1:0,5":                       "not a finite number",
		"1 4294967297:1":                "limit of 100000000",
		"1 999999999999999999999999:1":  "limit of 100000000",
		"1 99999999:1":                  "--max-memory",
		"# nothing but a comment\n1\n2": "no row has a feature",
	} {
		if got, err := decode(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %+v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestIs(t *testing.T) {
	for text, want := range map[string]bool{"# c\n1\n-1 3:1\n": true, "1 qid:2 1:1\n": true, "1,2\n3,4\n": false, "y x\n1 2\n": false} {
		if Is([]byte(text)) != want {
			t.Errorf("Is(%q) is not %v", text, want)
		}
	}
}

// Comments, empty lines and zeros leave gaps in every block, which must close up.
func TestManyBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	want := Data{Rows: 5000, Features: 50, Offsets: []int{0}}
	for row := range want.Rows {
		fmt.Fprint(&text, row)
		for column := range want.Features {
			if value := random.NormFloat64() * float64(random.IntN(5)); random.IntN(8) == 0 {
				if fmt.Fprintf(&text, " %d:%v", column+1, value); value != 0 {
					want.Columns, want.Values = append(want.Columns, int32(column)), append(want.Values, value)
				}
			}
		}
		text.WriteString([]string{"\n", "\n\n", " # a:b\n"}[random.IntN(3)])
		want.Labels, want.Offsets = append(want.Labels, float64(row)), append(want.Offsets, len(want.Values))
	}
	if got, err := decode(text.String()); err != nil || !reflect.DeepEqual(*got, want) {
		t.Errorf("the rows did not come back as written (error: %v)", err)
	}
}

func TestPublicDataSets(t *testing.T) {
	folder := os.Getenv("GOSSIPCALC_DATA")
	if folder == "" {
		t.Skip("GOSSIPCALC_DATA does not name the folder of public data sets")
	}
	var expected struct {
		Datasets map[string]struct {
			Rows, Features, Nonzeros int
			Values                   []float64 `json:"label_values"`
			Counts                   []int     `json:"label_counts"`
			Min                      float64   `json:"label_min"`
			Max                      float64   `json:"label_max"`
		}
	}
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err == nil {
		err = json.Unmarshal(text, &expected)
	}
	if err != nil || len(expected.Datasets) == 0 {
		t.Fatalf("no expected figures: %v", err)
	}
	for name, want := range expected.Datasets {
		file, err := files.Open(filepath.Join(folder, name), 0)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Decode(file)
		if err != nil {
			t.Fatal(err)
		}
		if got.Rows != want.Rows || got.Features != want.Features || len(got.Values) != want.Nonzeros {
			t.Errorf("%s: %d rows, %d features, %d values; want %+v", name, got.Rows, got.Features, len(got.Values), want)
		}
		counts := map[float64]int{}
		for _, label := range got.Labels {
			counts[label]++
		}
		for k, label := range want.Values {
			if counts[label] != want.Counts[k] {
				t.Errorf("%s: label %g occurs %d times, want %d", name, label, counts[label], want.Counts[k])
			}
		}
		if least, most := slices.Min(got.Labels), slices.Max(got.Labels); want.Values == nil && (least != want.Min || most != want.Max) {
			t.Errorf("%s: labels run from %g to %g, want %g to %g", name, least, most, want.Min, want.Max)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for text := range accepted {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := decode(text)
		if err != nil {
			return
		}
		if len(d.Labels) != d.Rows || d.Offsets[d.Rows] != len(d.Values) || slices.Contains(d.Values, 0) {
			t.Fatalf("inconsistent data %+v", d)
		}
		for row := range d.Rows {
			previous := int32(-1)
			for _, column := range d.Columns[d.Offsets[row]:d.Offsets[row+1]] {
				if column <= previous || int(column) >= d.Features {
					t.Fatalf("row %d has column %d after %d, of %d", row, column, previous, d.Features)
				}
				previous = column
			}
		}
	})
}
