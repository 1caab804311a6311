package scan

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// agree compares with strconv, to the bit, on what is plain decimal notation.
func agree(t *testing.T, text string) {
	want, err := strconv.ParseFloat(text, 64)
	valid := err == nil && strings.Trim(text, "0123456789+-.eE") == "" && !strings.ContainsAny(text, "_xX")
	if _, power, _ := strings.Cut(strings.ToLower(text), "e"); len(power) > 18 {
		return // such an exponent may be refused
	}
	if got, ok := Number([]byte(text)); ok != valid || ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Errorf("Number(%q) = %v, %v; want %v, %v", text, got, ok, want, valid)
	}
	digits := text[:min(18, len(text)-len(strings.TrimLeft(text, "0123456789")))]
	whole, _ := strconv.Atoi(digits)
	if got, end := Digits([]byte(text), 0); got != whole || end != len(digits) {
		t.Errorf("Digits(%q) = %d, %d; want %d, %d", text, got, end, whole, len(digits))
	}
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50000 {
		value := random.NormFloat64() * math.Pow(10, float64(random.IntN(60)-30))
		agree(t, strconv.FormatFloat(value, "efg"[random.IntN(3)], random.IntN(22)-1, 64))
	}
}

// The midpoint of two neighbouring floats, cut to 16 to 19 digits, lies on a tie or just beside one.
func TestNumbersNearTies(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20000 {
		midpoint := new(big.Float).SetUint64(1<<53 | random.Uint64N(1<<53) | 1)
		agree(t, midpoint.SetMantExp(midpoint, 10-random.IntN(100)).Text("eg"[random.IntN(2)], 15+random.IntN(5)))
	}
}

func FuzzNumber(f *testing.F) {
	for _, text := range []string{"", ".", "-0", "+.5", "5.", "1e", "1e+", "1E-400", "1e400", "nan", "Inf", "0x1p3", "1_0", "1234567\xff89", "9007199254740993", "0.000000000000000000001e21"} {
		f.Add(text)
	}
	f.Fuzz(agree)
}

func TestPrecision(t *testing.T) {
	for text, want := range map[string]Precision{"0.333 0.5 0.00000": {3, 3}, "1.25e-1": {3, 3}, "0,0333": {4, 3}, "1 0 12": {0, 2}, "3.300E+01": {2, 4}} {
		var got Precision
		for _, number := range strings.Fields(text) {
			got.Include([]byte(number))
		}
		if got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}
