package graphio

import (
	"fmt"

	"github.com/gossipcalc/gossipcalc/internal/delimited"
	"github.com/gossipcalc/gossipcalc/internal/files"
)

// readCSV reads a table of edges, or a square table of numbers as an adjacency matrix.
func readCSV(d *draft, file *files.File) error {
	sheet, err := delimited.Open(file.Data)
	if err != nil {
		return err
	}
	t, err := d.squareTable(sheet)
	switch {
	case t != nil && namesBothSides(t):
	case d.options.Header != HeaderAbsent && (namedEnds(sheet) >= 0 || hasLegend(sheet)):
		return d.takeSheet(sheet)
	case err != nil:
		return err
	case t == nil, t.Rows == 2 && t.Header != nil && !surelyMatrix(t):
		return d.takeSheet(sheet)
	case !surelyMatrix(t):
		return fmt.Errorf("this %d x %[1]d table could be an adjacency matrix or %[1]d edges; say --input-format adjacency or --input-format edgelist", t.Rows)
	}
	d.format = "adjacency"
	return d.takeTable(t)
}
