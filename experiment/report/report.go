// Package report renders the results of package experiment as text, JSON and figures.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Report is a result ready to be written in any format.
type Report struct {
	result   any // for encoding/json
	sections []section
	figure   func() (*figure, error) // nil if the result has none
}

// A section has a title and any of: labelled values, a table, and notes.
type section struct {
	title  string
	fields []field
	table  *table
	notes  []string
}

type field struct {
	label string
	value cell
}

type table struct {
	columns []column
	rows    [][]cell
}

type column struct {
	name    string
	numeric bool
}

func textColumns(names ...string) []column { return columns(false, names) }

func numberColumns(names ...string) []column { return columns(true, names) }

func columns(numeric bool, names []string) (all []column) {
	for _, name := range names {
		all = append(all, column{name, numeric})
	}
	return all
}

type format struct {
	name       string
	extensions []string
	write      func(*Report, io.Writer) error
}

func formats() []format {
	return []format{
		{"table", []string{".txt"}, (*Report).writeText},
		{"json", []string{".json"}, (*Report).writeJSON},
	}
}

// Formats lists the names that Write takes, the default first.
func Formats() (names []string) {
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

// FormatOf returns the format that a file's extension stands for.
func FormatOf(path string) (string, error) {
	var extensions []string
	for _, f := range formats() {
		if slices.Contains(f.extensions, strings.ToLower(filepath.Ext(path))) {
			return f.name, nil
		}
		extensions = append(extensions, f.extensions...)
	}
	return "", fmt.Errorf("%s: the extension names no format; use %s, or give --format", path, strings.Join(extensions, ", "))
}

// Write renders the report in one of Formats.
func (r *Report) Write(w io.Writer, name string) error {
	for _, f := range formats() {
		if f.name == name {
			return f.write(r, w)
		}
	}
	return fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Formats(), ", "))
}

func (r *Report) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r.result)
}
