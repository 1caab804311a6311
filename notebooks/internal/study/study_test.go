package study

import (
	"math"
	"testing"
)

func TestVerdictHoldsOnlyIfEveryValueIsInRange(t *testing.T) {
	for _, tc := range []struct {
		values []float64
		want   bool
	}{
		{[]float64{1, 1.5, 2}, true},
		{[]float64{1.5, 0.999}, false},
		{[]float64{2.001, 1.5}, false},
		{[]float64{1.5, math.NaN()}, false},
		{nil, false},
	} {
		if line, holds := verdict("x", 1, 2, tc.values); holds != tc.want {
			t.Errorf("%v: %q holds = %v, want %v", tc.values, line, holds, tc.want)
		}
	}
}

func TestRoundingIgnoresTheLastBitAtATie(t *testing.T) {
	for number, want := range map[float64]string{0.125: "0.12", 1250: "1200", 24_960_000: "25000000", -0.00951: "-0.0095"} {
		for _, near := range []float64{math.Nextafter(number, math.Inf(-1)), number, math.Nextafter(number, math.Inf(1))} {
			if got := rounded(near, 2); got != want {
				t.Errorf("rounded(%v) = %s, want %s", near, got, want)
			}
		}
	}
}

func TestExponentOfAPowerLaw(t *testing.T) {
	table := NewTable(2, "", "x", "y")
	for _, x := range []float64{2, 5, 70} {
		table.Add("", x, 3*math.Pow(x, 1.5))
	}
	for range 2 { // a fit must leave the table as it was
		if got := table.Exponent("y", "x"); !(math.Abs(got-1.5) < 1e-12) {
			t.Errorf("exponent = %v, want 1.5", got)
		}
	}
}
