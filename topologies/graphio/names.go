package graphio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gossipcalc/gossipcalc/internal/scan"
)

// nameNodes gives the draft its nodes, which Ends numbers as in ids. If every
// id is an integer it orders them by value, and returns each one's new number.
func (d *draft) nameNodes(ids []string) (renumbered []int32) {
	if order := orderByValue(ids); order != nil {
		sorted := make([]string, len(ids))
		renumbered = make([]int32, len(ids))
		for node, old := range order {
			sorted[node], renumbered[old] = ids[old], int32(node)
		}
		d.renumber(renumbered)
		ids = sorted
	}
	d.useNames(ids)
	return renumbered
}

func (d *draft) useNames(names []string) {
	d.Nodes, d.Name = len(names), func(node int) string { return names[node] }
}

func (d *draft) renumber(numbers []int32) {
	for k, end := range d.Ends {
		d.Ends[k] = numbers[end]
	}
}

// countFromOne names the nodes as formats that count from 1 do.
func countFromOne(node int) string { return strconv.Itoa(node + 1) }

// orderByValue returns the positions of the ids in increasing order, or nil unless all are integers.
func orderByValue(ids []string) []int32 {
	type key struct {
		leading  int64 // the signed value, saturated
		position int32
	}
	keys := make([]key, len(ids))
	for k, id := range ids {
		value, ok := plainInteger(id)
		if !ok {
			return nil
		}
		leading, _ := strconv.ParseInt(value, 10, 64)
		keys[k] = key{leading, int32(k)}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if a.leading != b.leading {
			return cmp.Compare(a.leading, b.leading)
		}
		// Their digits keep ids beyond 2^63 apart.
		left, _ := plainInteger(ids[a.position])
		right, _ := plainInteger(ids[b.position])
		size := cmp.Or(cmp.Compare(len(left), len(right)), strings.Compare(left, right))
		if a.leading < 0 {
			size = -size
		}
		return cmp.Or(size, cmp.Compare(a.position, b.position))
	})
	order := make([]int32, len(ids))
	for k := range keys {
		order[k] = keys[k].position
	}
	return order
}

// plainInteger returns an id of digits without its plus sign and leading zeros.
func plainInteger(id string) (value string, ok bool) {
	digits, negative := strings.CutPrefix(id, "-")
	if !negative {
		digits = strings.TrimPrefix(id, "+")
	}
	for k := range len(digits) {
		if digits[k]-'0' > 9 {
			return "", false
		}
	}
	if digits == "" {
		return "", false
	}
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return "0", true
	} else if negative {
		return "-" + digits, true
	}
	return digits, true
}

// floatInteger reads an integer that was printed as a float, as NumPy and pandas
// do: 7.0, or 7.000000000000000000e+00. It is rounded if digits are missing, as
// in a spreadsheet's 1.23457E+15, or if it is beyond what a float holds exactly.
func floatInteger(id []byte) (value int64, rounded, ok bool) {
	const shortened = 1e11 // spreadsheets print smaller numbers in full, though R writes 1e+05
	number, ok := scan.Number(id)
	if !ok {
		return 0, false, false
	}
	if size := max(number, -number); size >= shortened {
		var printed scan.Precision
		printed.Include(id)
		if rounded = size >= 1<<53 || printed.Significant < len(strconv.FormatFloat(size, 'f', 0, 64)); rounded {
			return 0, true, true
		}
	}
	return int64(number), false, float64(int64(number)) == number
}
