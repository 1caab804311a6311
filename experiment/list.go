package experiment

import (
	"strings"

	"github.com/gossipcalc/gossipcalc/topologies"
	"github.com/gossipcalc/gossipcalc/topologies/graphio"
)

// A Listing names everything that can be asked for.
type Listing struct {
	Families []Entry `json:"families"`
	Weights  []Entry `json:"weights"`
	Methods  []Entry `json:"methods"`
	Formats  []Entry `json:"formats"`
}

// An Entry is one line of a Listing.
type Entry struct {
	Name    string `json:"name"`
	Detail  string `json:"detail,omitempty"` // a family's example, a method's kind, a format's extensions
	Summary string `json:"summary"`
}

// List returns the graph families, weight rules, methods and graph formats.
func List() *Listing {
	l := &Listing{}
	for _, family := range topologies.Families() {
		l.Families = append(l.Families, Entry{family.Name, family.Example, family.Summary})
	}
	for _, rule := range weightRules() {
		l.Weights = append(l.Weights, Entry{Name: rule.name, Summary: rule.summary})
	}
	for _, method := range Catalogue() {
		l.Methods = append(l.Methods, Entry{method.Name, string(method.Kind), method.Summary})
	}
	for _, format := range graphio.Formats() {
		l.Formats = append(l.Formats, Entry{format.Name, strings.Join(format.Extensions, " "), format.Summary})
	}
	return l
}
