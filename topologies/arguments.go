package topologies

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// arguments holds the part of a spec after its colon. It keeps the first
// error, after which its methods return harmless values.
type arguments struct {
	family       *family
	nodes        int64
	size         []int64 // the numbers of a size such as 4x8
	latticeSides []int64
	values       map[string]string
	err          error
}

func (a *arguments) fail(format string, values ...any) {
	if a.err == nil {
		a.err = fmt.Errorf(format, values...)
	}
}

func parseArguments(f *family, text string) *arguments {
	a := &arguments{family: f, values: map[string]string{}}
	fields := strings.Split(text, ",")
	a.parseSize(strings.TrimSpace(fields[0]))
	for _, field := range fields[1:] {
		key, value, found := strings.Cut(field, "=")
		key = strings.TrimSpace(key)
		switch {
		case !found:
			a.fail("%q is not key=value; write it like %s", field, f.Example)
		case len(f.keys) == 0:
			a.fail("unknown key %q; %s takes only a size, as in %s", key, f.Name, f.Example)
		case !slices.Contains(f.keys, key):
			a.fail("unknown key %q; %s takes %s", key, f.Name, strings.Join(f.keys, ", "))
		case a.has(key):
			a.fail("%s is given twice; keep one", key)
		}
		a.values[key] = strings.TrimSpace(value)
	}
	return a
}

func (a *arguments) parseSize(text string) {
	if text == "" || strings.Contains(text, "=") {
		a.fail("the size is missing; write it like %s", a.family.Example)
		return
	}
	parts := strings.Split(strings.ToLower(text), "x")
	if len(parts) > 1 && a.family.size == singleCount {
		a.fail("the size of %s is one number, its nodes, as in %s", a.family.Name, a.family.Example)
	}
	total := 1.0
	if a.family.size == sumOfParts {
		total = 0
	}
	a.nodes = int64(total)
	for _, part := range parts {
		count := a.parseWhole("the size", part, 1, maxSpecNodes)
		a.size = append(a.size, count)
		if a.family.size == sumOfParts {
			a.nodes, total = a.nodes+count, total+float64(count)
		} else {
			a.nodes, total = a.nodes*count, total*float64(count)
		}
	}
	if total > maxSpecNodes || a.nodes > maxSpecNodes {
		a.fail("%.3g nodes are too many to count; use at most 2^53", total)
	}
}

// parseWhole also takes 1e6, as long as it is exactly a whole number.
func (a *arguments) parseWhole(what, text string, least, most int64) int64 {
	text = strings.TrimSpace(text)
	// The range check comes first, so that no huge exponent is expanded.
	if rough, err := strconv.ParseFloat(text, 64); err == nil && rough >= float64(least) && rough <= float64(most) {
		if exact, ok := new(big.Rat).SetString(text); ok && exact.IsInt() && exact.Num().Int64() == int64(rough) {
			return int64(rough)
		}
	}
	limit := strconv.FormatInt(most, 10)
	if most == maxSpecNodes {
		limit = "2^53"
	}
	a.fail("%s must be a whole number from %d to %s, not %q", what, least, limit, text)
	return least
}

func (a *arguments) has(key string) bool {
	_, found := a.values[key]
	return found
}

func (a *arguments) required(key string) string {
	if !a.has(key) {
		a.fail("%s is missing; write it like %s", key, a.family.Example)
	}
	return a.values[key]
}

func (a *arguments) whole(key string, least, most int64) int64 {
	return a.parseWhole(key, a.required(key), least, most)
}

// wholeOr returns a positive whole number, or the fallback if the key is absent.
func (a *arguments) wholeOr(key string, fallback, most int64) int64 {
	if !a.has(key) {
		return fallback
	}
	return a.whole(key, 1, most)
}

// real returns a finite number from 0 to most.
func (a *arguments) real(key string, most float64) float64 {
	text := a.required(key)
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case err == nil && value >= 0 && value <= most:
		return math.Abs(value) // not -0
	case most == math.MaxFloat64:
		a.fail("%s must be a finite number from 0 up, not %q", key, text)
	default:
		a.fail("%s must be a number from 0 to %g, not %q", key, most, text)
	}
	return 0
}

// density returns the share of pairs that the key degree asks to be joined,
// or false if the other key stands in its place.
func (a *arguments) density(other string) (float64, bool) {
	if a.has("degree") == a.has(other) {
		a.fail("give either %s or degree, as in %s", other, a.family.Example)
	}
	if !a.has("degree") {
		return 0, false
	}
	return a.real("degree", float64(a.nodes-1)) / float64(max(a.nodes-1, 1)), true
}

func (a *arguments) needNodes(least int64) {
	if a.nodes < least {
		a.fail("%s needs at least %d nodes", a.family.Name, least)
	}
}

// root returns the side of a cube of the given dimension that holds all nodes.
func (a *arguments) root(dimension int64, otherwise string) int64 {
	power := func(side int64) *big.Int { return new(big.Int).Exp(big.NewInt(side), big.NewInt(dimension), nil) }
	nodes := big.NewInt(a.nodes)
	side := int64(math.Round(math.Pow(float64(a.nodes), 1/float64(dimension))))
	if power(side).Cmp(nodes) > 0 {
		side--
	}
	if power(side).Cmp(nodes) != 0 {
		kind := "a square"
		if dimension != 2 {
			kind = fmt.Sprintf("a whole number to the power %d", dimension)
		}
		a.fail("the size counts nodes, and %d is not %s; use %d or %d%s", a.nodes, kind, power(side), power(side+1), otherwise)
	}
	return side
}
