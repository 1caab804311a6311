package problem

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/random"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

// drawLabel draws from the model that the loss assumes: logistic odds, or standard normal noise.
func drawLabel(loss Loss, margin float64, source *rand.Rand) float64 {
	switch {
	case loss == Ridge:
		return margin + source.NormFloat64()
	case source.Float64()*(1+math.Exp(-margin)) < 1:
		return 1
	}
	return -1
}

// Gaussian returns dense rows of standard normal entries, with labels drawn
// around the margin Σx/√features. Both sizes must be positive.
func Gaussian(loss Loss, height, features int, seed uint64) *Data {
	d := &Data{Features: features, Labels: memory.Make[float64](height), Values: memory.Make[float64](height * features), drawn: true}
	parallel.Ranges(height, rowGrain, func(lo, hi int) {
		source := random.New(seed, "dense data", lo/rowGrain)
		for j := lo; j < hi; j++ {
			_, row := d.Row(j)
			for k := range row {
				row[k] = source.NormFloat64()
			}
			d.Labels[j] = drawLabel(loss, floats.Sum(row)/math.Sqrt(float64(features)), source)
		}
	})
	return d
}

// Words returns sparse rows shaped like text. A row counts so many draws of a
// feature f, with odds 1/(f + 10), and is scaled to norm 1. Labels are drawn
// around the margin 3x·w, for a standard normal w. All sizes must be positive.
func Words(loss Loss, height, features, draws int, seed uint64) *Data {
	truth, source := make([]float64, features), random.New(seed, "sparse model", 0)
	for f := range truth {
		truth[f] = 3 * source.NormFloat64()
	}
	d := &Data{
		Features: features, Labels: make([]float64, height), Offsets: make([]int, height+1),
		Columns: memory.Make[int32](height * draws), Values: memory.Make[float64](height * draws), drawn: true,
	}
	parallel.Ranges(height, rowGrain, func(lo, hi int) {
		source := random.New(seed, "sparse data", lo/rowGrain)
		for j := lo; j < hi; j++ {
			columns, values := drawWords(d.Columns[j*draws:][:draws], d.Values[j*draws:], features, source)
			d.Offsets[j+1] = len(columns)
			d.Labels[j] = drawLabel(loss, rows.SparseDot(columns, values, truth), source)
		}
	})
	// Repeated words left gaps after the rows.
	for j := range height {
		length := d.Offsets[j+1]
		copy(d.Columns[d.Offsets[j]:], d.Columns[j*draws:][:length])
		copy(d.Values[d.Offsets[j]:], d.Values[j*draws:][:length])
		d.Offsets[j+1] += d.Offsets[j]
	}
	d.Columns, d.Values = d.Columns[:d.Offsets[height]], d.Values[:d.Offsets[height]]
	return d
}

// drawWords fills the start of words and counts with one row, and returns those parts.
func drawWords(words []int32, counts []float64, features int, source *rand.Rand) ([]int32, []float64) {
	// The density 1/x on [f + 9, f + 10] lies above the odds, and rejection trims it to them.
	span := math.Log(float64(features+9) / 9)
	for k := 0; k < len(words); {
		x := 9 * math.Exp(span*source.Float64())
		if f := min(int(x)-9, features-1); source.Float64()*float64(f+10) < x {
			words[k] = int32(f)
			k++
		}
	}
	slices.Sort(words)
	distinct := 0
	for _, word := range words {
		if distinct == 0 || words[distinct-1] != word {
			words[distinct] = word
			distinct++
		}
		counts[distinct-1]++
	}
	counts = counts[:distinct]
	floats.Scale(1/floats.Norm(counts, 2), counts)
	return words[:distinct], counts
}
