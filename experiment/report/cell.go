package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gossipcalc/gossipcalc/experiment"
)

// A cell is a value as people read it.
type cell struct{ text string }

func text(s string) cell { return cell{s} }

func yesNo(b bool) cell {
	if b {
		return text("yes")
	}
	return text("no")
}

func integer[T int | int64](n T) cell { return text(strconv.FormatInt(int64(n), 10)) }

// count shows a whole number in full while a float holds all its digits.
func count(n experiment.Number) cell {
	if math.Abs(float64(n)) < 1e15 {
		return text(strconv.FormatFloat(float64(n), 'f', 0, 64))
	}
	return number(n, 4)
}

// number shows so many significant digits.
func number(n experiment.Number, digits int) cell {
	switch {
	case math.IsNaN(float64(n)):
		return text("-")
	case !n.Finite():
		return text("inf")
	}
	return text(strconv.FormatFloat(float64(n)+0, 'g', digits, 64))
}

// trusted shows a value to no more digits than its error leaves, and at most ten.
func trusted(value, err experiment.Number) cell {
	if value.Finite() && math.Abs(float64(value)) < float64(err) {
		return text("0")
	}
	digits := 10.0
	if err > 0 {
		digits = min(digits, math.Floor(math.Log10(math.Abs(float64(value))))-math.Floor(math.Log10(float64(err))))
	}
	return number(value, int(max(digits, 1)))
}

// estimate adds the error bar to a trusted value, unless it is below the last digit shown.
func estimate(value, err experiment.Number) cell {
	c := trusted(value, err)
	if float64(err) > 1e-10*math.Abs(float64(value)) && c.text != "0" {
		c = number(value, 1+int(min(9, math.Floor(math.Log10(math.Abs(float64(value))))-math.Floor(math.Log10(float64(err))))))
		unit := math.Pow(10, math.Floor(math.Log10(float64(err))))
		c.text += fmt.Sprintf(" ± %.0e", math.Ceil(float64(err)/unit)*unit)
	}
	return c
}
