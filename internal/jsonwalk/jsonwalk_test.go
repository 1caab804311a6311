package jsonwalk_test

import (
	"slices"
	"testing"

	"github.com/gossipcalc/gossipcalc/internal/jsonwalk"
)

func TestWalkKeepsOrderAndUnescapes(t *testing.T) {
	w := jsonwalk.New([]byte(`{ "z\\" : [1e-7 ,null,"a\",]\u00e9", {}], "a":true` + "\n}"))
	var got []string
	var visit func()
	visit = func() {
		switch {
		case w.Enter('{') || w.Enter('['):
			for w.More() {
				visit()
			}
			got = append(got, "end")
		case w.AtText():
			got = append(got, w.Text())
		default:
			got = append(got, string(w.Literal()))
		}
	}
	visit()
	if want := []string{`z\`, "1e-7", "null", `a",]é`, "end", "end", "a", "true", "end"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
