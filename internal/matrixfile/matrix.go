// Package matrixfile reads and writes square matrices as Matrix Market, NumPy
// .npy, SciPy .npz and CSV files.
package matrixfile

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/csr"
	"github.com/gossipcalc/gossipcalc/internal/files"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/npy"
	"github.com/gossipcalc/gossipcalc/internal/scan"
	"github.com/gossipcalc/gossipcalc/internal/table"
)

// A Matrix is square, in compressed sparse rows. One that was read has finite,
// non-zero values, and columns that increase along each row.
type Matrix struct {
	Size    int
	Offsets []int32 // row i has the entries Offsets[i] to Offsets[i+1]-1
	Columns []int32
	Values  []float64
	Names   []string // of the rows and columns, or nil; only CSV holds them

	Notes     []string  // what reading did to the input, in plain words
	Precision Precision // of the file that was read
}

// Precision tells rounding, such as 0.333, from error: a value may be off by
// half a unit in place Decimals, or in its Significant-th digit. It is zero for
// float64 and for whole numbers in binary; Decimals is 0 for whole numbers in text.
type Precision = scan.Precision

// Entries is a square matrix as its file lists it: in any order, perhaps with repeats and zeros.
type Entries struct {
	Size      int
	Pairs     []int32   // entry k is in row Pairs[2k] and column Pairs[2k+1]
	Values    []float64 // nil if the file holds a pattern of ones
	Mirror    float64   // 1 or -1 if an entry also stands, times this, for its mirror image
	Names     []string
	Notes     []string
	Precision Precision
}

// Read reads a square matrix in any of the formats, which it tells by content.
func Read(path string, maxMemory int64) (*Matrix, error) {
	return ReadWith(path, table.HeaderAuto, maxMemory)
}

// ReadWith is Read with a say on the first row of a CSV file.
func ReadWith(path string, header table.Header, maxMemory int64) (*Matrix, error) {
	file, err := files.Open(path, maxMemory)
	if err != nil {
		return nil, err
	}
	entries, err := decode(file, header)
	if err != nil {
		return nil, file.Wrap(err)
	}
	if listed := len(entries.Pairs) / 2; entries.Size > 2*listed+maxEmptyRowsOfW {
		return nil, file.Wrap(fmt.Errorf("the matrix has %d rows, but entries in at most %d of them", entries.Size, 2*listed))
	}
	m, err := entries.Matrix()
	return m, file.Wrap(err)
}

func decode(file *files.File, header table.Header) (*Entries, error) {
	if IsZip(file.Data) || file.Extension() == ".npz" {
		return DecodeNPZ(file.Data, file.MaxMemory)
	}
	if !npy.Is(file.Data) && file.Extension() != ".npy" {
		text, err := file.Text()
		if err != nil {
			return nil, err
		}
		if IsMarket(text) || file.Extension() == ".mtx" {
			return DecodeMarket(text, file.MaxMemory)
		}
	}
	t, err := table.Decode(file, table.Options{Header: header, Square: true, MaxMemory: file.MaxMemory})
	if err != nil {
		return nil, err
	}
	return FromTable(t, file.MaxMemory)
}

// IsZip reports whether data starts as a .npz file does.
func IsZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

const (
	maxEntries = 1<<30 - 1
	// A size that the entries do not bear out costs memory that the file's length does not bound.
	maxEmptyRows = 10_000_000
	// Up to here, the caller can afford to say which rows of W are wrong.
	maxEmptyRowsOfW = 100_000
)

// CheckSize refuses a declared shape before anything is allocated for it.
func CheckSize(rows, columns, entries int, maxMemory int64) error {
	switch {
	case rows != columns:
		return fmt.Errorf("the matrix is %d x %d, but it must be square", rows, columns)
	case rows < 1:
		return fmt.Errorf("the matrix has no rows")
	case entries > maxEntries || rows > maxEntries:
		return fmt.Errorf("the matrix has %d rows and %d entries, above the limit of %d", rows, entries, maxEntries)
	case rows > 2*entries+maxEmptyRows:
		return fmt.Errorf("the matrix claims %d rows for %s; at most %d rows may be empty", rows, scan.Count(entries, "stored value"), maxEmptyRows)
	}
	return memory.Check(maxMemory, "the matrix", 24*float64(rows)+64*float64(entries))
}

// FromTable lists the non-zero values of a square table.
func FromTable(t *table.Table, maxMemory int64) (*Entries, error) {
	nonzeros := 0
	for _, value := range t.Values {
		if value != 0 {
			nonzeros++
		}
	}
	if err := CheckSize(t.Rows, t.Columns, nonzeros, maxMemory); err != nil {
		return nil, err
	}
	names, places, err := matchNames(t)
	if err != nil {
		return nil, err
	}
	e := &Entries{Size: t.Rows, Names: names, Notes: t.Notes, Precision: t.Precision,
		Pairs: memory.Make[int32](2 * nonzeros)[:0], Values: memory.Make[float64](nonzeros)[:0]}
	for row := range t.Rows {
		for column, value := range t.Values[row*t.Columns:][:t.Columns] {
			if value != 0 {
				e.Pairs, e.Values = append(e.Pairs, int32(row), places[column]), append(e.Values, value)
			}
		}
	}
	return e, nil
}

// matchNames returns the names of the nodes, and the node of each column: the
// header may list them in another order than the rows do.
func matchNames(t *table.Table) (names []string, places []int32, err error) {
	if names = t.RowNames; names == nil {
		names = t.Header
	}
	rowOf := make(map[string]int32, len(names))
	for row, name := range names {
		if _, repeated := rowOf[name]; repeated {
			return nil, nil, fmt.Errorf("two rows or columns are both named %s", scan.Quote(name))
		}
		rowOf[name] = int32(row)
	}
	asListed, byName, taken := make([]int32, t.Rows), []int32{}, make([]bool, t.Rows)
	for column := range asListed {
		asListed[column] = int32(column)
	}
	for _, name := range t.Header {
		if row, found := rowOf[name]; found && !taken[row] {
			byName, taken[row] = append(byName, row), true
		}
	}
	switch len(byName) {
	case t.Rows:
		return names, byName, nil
	case 0:
		return names, asListed, nil
	}
	return nil, nil, fmt.Errorf("the row named %s has no column of that name, though others have", scan.Quote(names[slices.Index(taken, false)]))
}

// Matrix sorts the entries, adds up repeats as SciPy does, and drops zeros. It may overwrite Values.
func (e *Entries) Matrix() (*Matrix, error) {
	list := csr.List{Size: e.Size, Pairs: e.Pairs, Values: e.Values, Mirror: e.Mirror, Diagonal: true, Merge: func(a, b float64) float64 { return a + b }}
	if e.Values == nil {
		list.Values = slices.Repeat([]float64{1}, len(e.Pairs)/2)
	}
	rows := inOrder(list)
	if rows == nil {
		rows = list.Sort()
	}
	m := &Matrix{Size: e.Size, Offsets: rows.Offsets, Columns: rows.Columns, Values: rows.Values, Names: e.Names, Notes: e.Notes, Precision: e.Precision}
	if rows.Repeats > 0 {
		m.Notes = append(m.Notes, "added up "+scan.Count(rows.Repeats, "repeated value"))
		if at := slices.IndexFunc(m.Values, func(sum float64) bool { return math.IsInf(sum, 0) }); at >= 0 {
			rowFromOne, _ := slices.BinarySearch(m.Offsets, int32(at+1))
			return nil, fmt.Errorf("the entries in row %d, column %d add up to infinity", rowFromOne, m.Columns[at]+1)
		}
	}
	m.DropZeros()
	return m, nil
}

// inOrder returns the rows of a list that needs no sorting, as most programs write it, or else nil.
func inOrder(l csr.List) *csr.Rows {
	if l.Mirror != 0 {
		return nil
	}
	for k, last := 0, int64(-1); k < len(l.Pairs); k += 2 {
		place := int64(l.Pairs[k])<<32 | int64(l.Pairs[k+1])
		if place <= last {
			return nil
		}
		last = place
	}
	rows := &csr.Rows{Offsets: memory.Make[int32](l.Size + 1), Columns: memory.Make[int32](len(l.Values)), Values: l.Values}
	for k := range rows.Columns {
		rows.Offsets[l.Pairs[2*k]+1], rows.Columns[k] = int32(k+1), l.Pairs[2*k+1]
	}
	for row := range l.Size {
		rows.Offsets[row+1] = max(rows.Offsets[row], rows.Offsets[row+1])
	}
	return rows
}

// DropZeros removes the stored values that are 0.
func (m *Matrix) DropZeros() {
	if !slices.Contains(m.Values, 0) {
		return
	}
	kept := int32(0)
	for row := range m.Size {
		k, end := m.Offsets[row], m.Offsets[row+1]
		for m.Offsets[row] = kept; k < end; k++ {
			if m.Values[k] != 0 {
				m.Columns[kept], m.Values[kept] = m.Columns[k], m.Values[k]
				kept++
			}
		}
	}
	m.Offsets[m.Size], m.Columns, m.Values = kept, m.Columns[:kept], m.Values[:kept]
}

// Each visits the entries row by row.
func (m *Matrix) Each(visit func(row, column int32, value float64)) {
	for row := range m.Size {
		for k := m.Offsets[row]; k < m.Offsets[row+1]; k++ {
			visit(int32(row), m.Columns[k], m.Values[k])
		}
	}
}
