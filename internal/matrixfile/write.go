package matrixfile

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gossipcalc/gossipcalc/internal/files"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/npy"
)

// Extensions returns the extensions that Write knows.
func Extensions() []string { return []string{".mtx", ".npy", ".npz", ".csv"} }

// Write saves a matrix atomically and with every digit, in the format that the
// extension names. The dense formats, .npy and .csv, are refused if loading
// them would pass the memory limit.
func Write(path string, m *Matrix, maxMemory int64) error {
	var write func(io.Writer, *Matrix) error
	dense := false
	switch strings.ToLower(filepath.Ext(path)) {
	case ".mtx":
		write = writeMarket
	case ".npz":
		write = writeNPZ
	case ".npy":
		write, dense = writeNPY, true
	case ".csv":
		write, dense = writeCSV, true
	default:
		return fmt.Errorf("cannot write %s: the name of a matrix file ends in one of %s", path, strings.Join(Extensions(), ", "))
	}
	if err := memory.Check(maxMemory, "the dense matrix", 8*float64(m.Size)*float64(m.Size)); dense && err != nil {
		return fmt.Errorf("cannot write %s: %w; .mtx and .npz are sparse", path, err)
	}
	return files.Write(path, func(w io.Writer) error { return write(w, m) })
}

// eachDenseRow passes every row, zeros included, until visit fails.
func (m *Matrix) eachDenseRow(visit func(row int, values []float64) error) error {
	values := make([]float64, m.Size)
	for row := range m.Size {
		clear(values)
		for k := m.Offsets[row]; k < m.Offsets[row+1]; k++ {
			values[m.Columns[k]] += m.Values[k]
		}
		if err := visit(row, values); err != nil {
			return err
		}
	}
	return nil
}

func writeNPY(w io.Writer, m *Matrix) error {
	if err := npy.WriteHeader(w, "<f8", m.Size, m.Size); err != nil {
		return err
	}
	return m.eachDenseRow(func(_ int, values []float64) error { return npy.WriteValues(w, values) })
}

// writeCSV writes bare numbers for numpy.loadtxt or, given names, what
// pandas.read_csv reads with index_col=0.
func writeCSV(w io.Writer, m *Matrix) error {
	var line []byte
	if m.Names != nil {
		for _, name := range m.Names {
			line = appendName(append(line, ','), name)
		}
		line = append(line, '\n')
	}
	return m.eachDenseRow(func(row int, values []float64) error {
		if m.Names != nil {
			line = append(appendName(line, m.Names[row]), ',')
		}
		for _, value := range values {
			line = append(strconv.AppendFloat(line, value, 'g', -1, 64), ',')
		}
		line[len(line)-1] = '\n'
		_, err := w.Write(line)
		line = line[:0]
		return err
	})
}

// appendName quotes a name, and keeps a spreadsheet from running it as a formula.
func appendName(line []byte, name string) []byte {
	if _, err := strconv.ParseFloat(name, 64); err != nil && strings.IndexAny(name, "=+-@\t\r") == 0 {
		name = "'" + name
	}
	return append(line, `"`+strings.ReplaceAll(name, `"`, `""`)+`"`...)
}
