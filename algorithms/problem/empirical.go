package problem

import (
	"github.com/gossipcalc/gossipcalc/internal/dense"
	"github.com/gossipcalc/gossipcalc/internal/pairs"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

const (
	// A tile of rows is multiplied twice while it is in the first-level cache.
	tileEntries = 1024
	maxTileRows = 128
	// Rows that come from main memory take smaller tiles, which keep it busy more evenly.
	streamedEntries, streamedTileEntries = 1 << 17, 192
	// A piece of rows is worth another thread.
	pieceEntries = 1 << 15
	maxPieces    = 64
)

// empirical is weight·Σ loss(y_j, x_j·θ) + (λ/2)‖θ‖² over some rows, with its scratch space.
type empirical struct {
	data           *Data
	loss           Loss
	weight, lambda float64

	curvatures []float64    // of each row's loss where the Hessian is taken
	hessian    dense.Matrix // in full, if it is fixed and quicker to apply than the rows
	factors

	tileRows int
	pieces   []piece
	task     task
	argument []float64
	body     func(piece int)
}

// A piece is a run of rows that one thread sums.
type piece struct {
	lo, hi          int
	sum             []float64
	margins, scales []float64
	value           float64
}

// A task is what a pass over the rows computes.
type task int

const (
	sumLosses task = iota
	sumGradients
	sumHessianProducts
	findCurvatures
)

func newEmpirical(data *Data, loss Loss, weight, lambda float64) *empirical {
	f := &empirical{data: data, loss: loss, weight: weight, lambda: lambda}
	entries := tileEntries
	if data.entries() > streamedEntries {
		entries = streamedTileEntries
	}
	f.tileRows = min(data.Rows(), maxTileRows, max(8, (entries/data.Features+3)&^3))
	if data.Sparse() {
		f.tileRows = min(data.Rows(), maxTileRows/4)
	}
	f.pieces = make([]piece, max(1, min(data.entries()/max(pieceEntries, 8*data.Features), maxPieces)))
	for k := range f.pieces {
		scratch := make([]float64, 2*f.tileRows)
		p := &f.pieces[k]
		*p = piece{lo: k * data.Rows() / len(f.pieces), hi: (k + 1) * data.Rows() / len(f.pieces), margins: scratch[:f.tileRows], scales: scratch[f.tileRows:]}
		if k > 0 {
			p.sum = make([]float64, data.Features, data.Features+8) // clear of the next one's cache line
		}
	}
	f.body = f.sumPiece
	return f
}

// pass reads the rows once. If the task has a vector for its result, dst gets it, regulariser included.
func (f *empirical) pass(task task, dst, argument []float64) {
	f.task, f.argument, f.pieces[0].sum = task, argument, dst
	parallel.For(len(f.pieces), f.body)
	if dst != nil {
		for _, p := range f.pieces[1:] {
			floats.Add(dst, p.sum)
		}
		rows.Combine(dst, f.weight, dst, f.lambda, argument)
	}
}

func (f *empirical) sumPiece(index int) {
	p := &f.pieces[index]
	clear(p.sum)
	value := 0.0
	for lo := p.lo; lo < p.hi; lo += f.tileRows {
		hi := min(lo+f.tileRows, p.hi)
		margins, scales, labels := p.margins[:hi-lo], p.scales[:hi-lo], f.data.Labels[lo:hi]
		// The rows keep memory so busy that labels fetched on demand would stall the slopes.
		pairs.Prefetch(f.data.Labels[hi:min(hi+f.tileRows, p.hi)])
		f.data.Dots(margins, lo, f.argument)
		switch f.task {
		case sumGradients:
			f.loss.Slopes(scales, labels, margins)
			f.data.Accumulate(p.sum, lo, scales)
		case sumHessianProducts:
			f.data.Accumulate(p.sum, lo, floats.MulTo(scales, margins, f.curvatures[lo:hi]))
		case findCurvatures:
			f.loss.curvatures(f.curvatures[lo:hi], labels, margins)
		case sumLosses:
			tile := 0.0
			for j, u := range margins {
				tile += f.loss.Value(labels[j], u)
			}
			value += tile
		}
	}
	if f.task == sumLosses {
		p.value = value
	}
}

func (f *empirical) Value(theta []float64) float64 {
	f.pass(sumLosses, nil, theta)
	sum := 0.0
	for _, p := range f.pieces {
		sum += p.value
	}
	return f.weight*sum + f.lambda/2*floats.Dot(theta, theta)
}

func (f *empirical) Gradient(dst, theta []float64) { f.pass(sumGradients, dst, theta) }

func (f *empirical) quadratic() bool { return f.loss == Ridge }

func (f *empirical) expand(theta []float64) {
	if f.curvatures == nil {
		f.curvatures = make([]float64, f.data.Rows())
	}
	f.pass(findCurvatures, nil, theta)
}

func (f *empirical) hessianProduct(dst, v []float64) {
	if f.hessian.Data != nil {
		rows.Dots(dst, f.hessian.Data, v)
	} else {
		f.pass(sumHessianProducts, dst, v)
	}
}

func (f *empirical) frozen(theta []float64) func() smooth {
	f.expand(theta)
	// A product with the rows reads each entry twice, and sparse ones without vector instructions.
	d, worth := f.data.Features, 2*f.data.entries()
	if f.data.Sparse() {
		worth *= 4
	}
	var hessian dense.Matrix
	if f.route() == amongFeatures && d*d <= worth {
		hessian = dense.New(d, d)
		f.fillHessian(hessian, 0)
		mirrorLower(hessian)
	}
	data, loss, weight, lambda, curvatures := f.data, f.loss, f.weight, f.lambda, f.curvatures
	return func() smooth {
		twin := newEmpirical(data, loss, weight, lambda)
		twin.curvatures, twin.hessian = curvatures, hessian
		return twin
	}
}
