package problem

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gossipcalc/gossipcalc/internal/files"
	"github.com/gossipcalc/gossipcalc/internal/libsvm"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/npy"
	"github.com/gossipcalc/gossipcalc/internal/table"
)

// Header says whether the first row of a CSV file names its columns. It is the type of package graphio too.
type Header = table.Header

// The zero Header leaves it to the content.
const (
	HeaderAuto    = table.HeaderAuto
	HeaderPresent = table.HeaderPresent
	HeaderAbsent  = table.HeaderAbsent
)

// ReadOptions adjust how a file of data is read. The zero value gives the defaults.
type ReadOptions struct {
	// Label is the name of a table's column of labels, or its number from 0;
	// −1 is the last. The default is column 0.
	Label     string
	Header    Header // of a CSV file
	MaxMemory int64
}

// Read reads a LIBSVM, CSV or .npy file, which may be compressed. The path "-" is standard input.
func Read(path string, options ReadOptions) (*Data, error) {
	file, err := files.Open(path, options.MaxMemory)
	if err != nil {
		return nil, err
	}
	data, err := decode(file, options)
	return data, file.Wrap(err)
}

func decode(file *files.File, options ReadOptions) (*Data, error) {
	if !npy.Is(file.Data) && file.Extension() != ".npy" {
		text, err := file.Text()
		if err != nil {
			return nil, err
		}
		if libsvm.Is(text) {
			return decodeLIBSVM(file, options)
		}
	}
	t, err := table.Decode(file, table.Options{Header: options.Header, MaxMemory: options.MaxMemory, Classes: true})
	if err != nil {
		return nil, err
	}
	return fromTable(t, options.Label)
}

func decodeLIBSVM(file *files.File, options ReadOptions) (*Data, error) {
	if options.Label != "" && options.Label != "0" {
		return nil, errors.New("a LIBSVM file has its label at the start of each line; leave out --label")
	} else if options.Header == HeaderPresent {
		return nil, errors.New("a LIBSVM file has no header; leave out --data-header")
	}
	read, err := libsvm.Decode(file)
	if err != nil {
		return nil, err
	}
	return &Data{Features: read.Features, Labels: read.Labels, Values: read.Values, Offsets: read.Offsets, Columns: read.Columns, Notes: read.Notes}, nil
}

// fromTable takes the labels out of the table's own storage, which spares a copy of the data.
func fromTable(t *table.Table, label string) (*Data, error) {
	if t.Columns < 2 {
		return nil, errors.New("the table has one column, but needs a label and at least one feature")
	}
	column, err := labelColumn(t.Header, t.Columns, label)
	if err != nil {
		return nil, err
	}
	if err := checkTexts(t, column); err != nil {
		return nil, err
	}
	d := &Data{Features: t.Columns - 1, Labels: memory.Make[float64](t.Rows), Values: t.Values[:0], Notes: t.Notes}
	for j := range t.Rows {
		row := t.Values[j*t.Columns:][:t.Columns]
		d.Labels[j] = row[column]
		d.Values = append(append(d.Values, row[:column]...), row[column+1:]...)
	}
	if label == "" && t.Header != nil {
		d.Notes = append(d.Notes, fmt.Sprintf("the labels are the column %q; --label names another", t.Header[0]))
	}
	if classes := t.Classes[column]; classes != nil {
		for j, class := range d.Labels {
			d.Labels[j] = 2*class - 1
		}
		d.Notes = append(d.Notes, fmt.Sprintf("the labels %q and %q were mapped to -1 and +1", classes[0], classes[1]))
	}
	return d, nil
}

// checkTexts allows text only as labels of two classes.
func checkTexts(t *table.Table, label int) error {
	for column := range t.Columns {
		name := strconv.Itoa(column)
		if t.Header != nil {
			name = strconv.Quote(t.Header[column])
		}
		switch classes := t.Classes[column]; {
		case classes == nil:
		case column != label:
			return fmt.Errorf("column %s holds text such as %.40q, but features must be numbers; if it holds the labels, give --label %s", name, classes[0], name)
		case len(classes) != 2:
			return fmt.Errorf("labels that are text must name two classes, but column %s has %d, such as %.40q; --label names another column", name, len(classes), classes[0])
		}
	}
	return nil
}

func labelColumn(header []string, columns int, label string) (int, error) {
	if label == "" {
		if column := slices.IndexFunc(header, namesLabels); column > 0 {
			return 0, fmt.Errorf("the labels could be the first column, %.40q, or the column %q; say which with --label", header[0], header[column])
		}
		return 0, nil
	}
	if column := slices.Index(header, label); column >= 0 {
		return column, nil
	}
	column, err := strconv.Atoi(label)
	switch {
	case err == nil && -columns <= column && column < columns:
		return (column + columns) % columns, nil
	case err == nil || header == nil:
		return 0, fmt.Errorf("there is no column %q; --label takes a number from 0 to %d, or -1 for the last", label, columns-1)
	}
	return 0, fmt.Errorf("there is no column %q; the columns are %.200s", label, strings.Join(header, ", "))
}

func namesLabels(name string) bool {
	return slices.Contains([]string{"label", "target", "class", "y"}, strings.ToLower(name))
}
