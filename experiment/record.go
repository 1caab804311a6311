package experiment

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

// A Record is one finished case of a sweep.
type Record struct {
	Settings Settings // those that differ from the defaults: the flags that repeat the case
	Defaults Settings // the others, as they were then
	Inputs   []Input

	// Comparison is nil if the case failed. It is read back from its JSON, so it
	// has no traces, and an infinite count is missing.
	Comparison *Comparison
	Error      string // why it failed

	Program  string // the version that ran it
	Finished time.Time

	position, total int             // in its sweep, from 1
	result          json.RawMessage // as first written, so that no release loses or invents a key
}

// Graph returns the name of the case's graph or matrix.
func (r *Record) Graph() string {
	if r.Comparison != nil {
		return r.Comparison.Graph.Name
	}
	return r.Settings["graph"] + r.Settings["matrix"]
}

func (r *Record) setResult(result json.RawMessage) error {
	r.result, r.Comparison = result, &Comparison{}
	return json.Unmarshal(result, r.Comparison)
}

// MarshalJSON writes the object of Compare with the settings added, and for a
// case that failed, its graph's name, its failure and no methods.
func (r *Record) MarshalJSON() ([]byte, error) {
	type name struct {
		Name string `json:"name"`
	}
	if r.Comparison == nil {
		return json.Marshal(struct {
			Graph    name      `json:"graph"`
			Methods  []Outcome `json:"methods"`
			Failure  string    `json:"failure"`
			Settings Settings  `json:"settings"`
		}{name{r.Graph()}, []Outcome{}, r.Error, r.Settings})
	}
	result, err := []byte(r.result), error(nil)
	if result == nil {
		if result, err = json.Marshal(r.Comparison); err != nil {
			return nil, err
		}
	}
	settings, err := json.Marshal(r.Settings)
	return slices.Concat(bytes.TrimSuffix(result, []byte("}")), []byte(`,"settings":`), settings, []byte("}")), err
}
