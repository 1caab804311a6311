package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/gossipcalc/gossipcalc/experiment"
	"github.com/gossipcalc/gossipcalc/experiment/report"
)

// defaults hands the library's defaults to the flag tags, so that they are written once.
func defaults() kong.Vars {
	d := experiment.Defaults()
	return kong.Vars{
		"eps": fmt.Sprint(d.Eps), "seed": fmt.Sprint(d.Seed), "memory": fmt.Sprintf("%dGiB", d.MaxMemory>>30),
		"weights": d.Weights, "tol": fmt.Sprint(d.Tol),
		"start": d.Start, "timeout": d.Timeout.String(), "tau": fmt.Sprint(d.Tau), "trials": fmt.Sprint(d.Trials),
		"formats": strings.Join(report.Formats(), ", "),
	}
}

// epsFlag is apart from the other flags because not every command has this default.
type epsFlag struct {
	Eps float64 `default:"${eps}" help:"The relative error to reach."`
}

// generalFlags are those of every command that computes.
type generalFlags struct {
	Seed      uint64   `default:"${seed}" help:"Seed of everything random."`
	MaxMemory byteSize `default:"${memory}" help:"Refuse work that needs more memory."`
	Exact     bool     `help:"Also compute what is left out by default for its cost."`
}

func (f generalFlags) options(c *console) experiment.Options {
	options := experiment.Defaults()
	options.Seed, options.MaxMemory, options.Exact = f.Seed, int64(f.MaxMemory), f.Exact
	if c.progress != nil {
		options.Progress = c.progress.update
	}
	return options
}

// A byteSize is written as 8GiB, 500MB, 2G or a plain number of bytes.
type byteSize int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *byteSize) UnmarshalText(text []byte) error {
	lower := strings.ToLower(string(text))
	digits := strings.TrimRight(lower, "kmgtib ")
	size, err := strconv.ParseFloat(digits, 64)
	unit := strings.TrimSpace(lower[len(digits):])
	factor := 0.0
	if unit == "" || unit == "b" {
		factor = 1
	}
	for power, prefix := range []string{"k", "m", "g", "t"} {
		switch unit {
		case prefix, prefix + "ib":
			factor = math.Pow(1024, float64(power+1))
		case prefix + "b":
			factor = math.Pow(1000, float64(power+1))
		}
	}
	if size *= factor; err != nil || !(size >= 1 && size < 0x1p63) {
		return fmt.Errorf("expected a size such as 8GiB or 500MB, not %q", text)
	}
	*b = byteSize(size)
	return nil
}
