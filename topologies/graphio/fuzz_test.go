package graphio

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fuzz feeds one reader, from the samples that have its extensions. Whatever it
// accepts must be the same graph again with Windows line ends and a byte-order mark.
func fuzz(f *testing.F, format string) {
	c := findCodec(func(c *codec) bool { return c.name == format })
	for _, s := range slices.Concat(accepted, refused) {
		if c.hasExtension(filepath.Ext(s.name)) {
			f.Add(s.text, uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, text string, mode uint8) {
		s := sample{name: "fuzz" + strings.Fields(c.extensions)[0], text: text,
			options: Options{Directed: mode&1 != 0, Weighted: mode&2 != 0, Header: Header(mode >> 3 % 3), MaxMemory: 1 << 22}}
		if mode&4 != 0 {
			s.options.Format = format
		}
		result, err := s.read()
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("the error has several lines: %v", err)
			}
			return
		}
		if result.Graph.Nodes() > 1000 || text[0] >= 0x80 || text[0] == '\x1f' || text[0] == 'B' || text[0] == 'P' || text[0] == '(' || strings.Contains(text, "\r") {
			return // too slow to compare, or perhaps not text as it stands
		}
		s.text = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		if again, err := s.read(); err != nil || describe(again.Graph) != describe(result.Graph) {
			t.Errorf("as saved on Windows it is no longer %q (error: %v)", describe(result.Graph), err)
		}
	})
}

func FuzzEdgeList(f *testing.F) { fuzz(f, "edgelist") }
func FuzzCSV(f *testing.F)      { fuzz(f, "csv") }
func FuzzMarket(f *testing.F)   { fuzz(f, "mtx") }
func FuzzMETIS(f *testing.F)    { fuzz(f, "metis") }
func FuzzGML(f *testing.F)      { fuzz(f, "gml") }
func FuzzGraphML(f *testing.F)  { fuzz(f, "graphml") }
func FuzzDOT(f *testing.F)      { fuzz(f, "dot") }
func FuzzGraph6(f *testing.F)   { fuzz(f, "graph6") }
