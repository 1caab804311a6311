// Package auc ranks rows over a network, by gossip on an objective that is a sum
// over pairs of rows. With N rows in all, it minimises the logistic surrogate
// for the area under the ROC curve
//
//	(1/N²) Σ log(1 + exp(−(x_a − x_b)·θ)) + (λ/2)‖θ‖²,
//
// summed over the positive rows a and the negative rows b. No node holds a term
// of its own, so blocks of rows travel along with the gossip.
package auc

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"gonum.org/v1/gonum/floats"
)

// MaxPairs is the most pairs of a positive and a negative row that New accepts.
// Finding the optimum takes some hundreds of passes over them.
const MaxPairs = 1e8

// A Ranking is the objective with its solution. It is safe for concurrent use.
type Ranking struct {
	Optimum      []float64
	OptimalValue float64
	Pairs        float64

	p      *problem.Problem
	blocks []block // of the nodes
	whole  block
}

// A block is the rows lo to hi−1, with the places of each class among them.
type block struct {
	lo, hi               int
	positives, negatives []int32
}

// New takes the rows, their split and λ from a logistic problem.
func New(ctx context.Context, p *problem.Problem) (*Ranking, error) {
	if p.Data == nil || p.Loss != problem.Logistic {
		return nil, errors.New("ranking needs rows of two classes")
	}
	r := &Ranking{p: p, whole: newBlock(p.Data, 0, p.Rows())}
	if r.Pairs = float64(len(r.whole.positives)) * float64(len(r.whole.negatives)); r.Pairs > MaxPairs {
		return nil, fmt.Errorf("the data have %.3g pairs of a positive and a negative row, above the limit of %.0e for --problem auc; use fewer rows", r.Pairs, MaxPairs)
	}
	for node := range p.Nodes() {
		lo, hi := p.Block(node)
		r.blocks = append(r.blocks, newBlock(p.Data, lo, hi))
	}
	// At most a quarter of the N² pairs count, with a curvature of at most 1/4 and a length of two rows.
	curvature := problem.Curvature{Mu: p.Lambda, L: p.Lambda + slices.Max(p.SquaredNorms)/4}
	solved, err := problem.FromFunctions(ctx, []problem.Function{r}, p.Features(), curvature)
	if err != nil {
		return nil, err
	}
	r.Optimum, r.OptimalValue = solved.Optimum, solved.OptimalValue
	return r, nil
}

func newBlock(data *problem.Data, lo, hi int) block {
	b := block{lo: lo, hi: hi}
	for place, label := range data.Labels[lo:hi] {
		if label > 0 {
			b.positives = append(b.positives, int32(place))
		} else {
			b.negatives = append(b.negatives, int32(place))
		}
	}
	return b
}

// A workspace is the scratch space for sums over the pairs of two blocks.
type workspace struct {
	data                       *problem.Data
	all                        []float64 // one for each row of a block
	above, below               []float64 // the margins of the positive and the negative rows
	differences, slopes, ones  []float64
	aboveWeights, belowWeights []float64
}

func newWorkspace(data *problem.Data, size int) *workspace {
	vector := func() []float64 { return make([]float64, size) }
	return &workspace{data, vector(), vector(), vector(), vector(), vector(), slices.Repeat([]float64{1}, size), vector(), vector()}
}

// gather returns, at the start of dst, the products of some rows of a block with v.
func (w *workspace) gather(dst []float64, b block, places []int32, v []float64) []float64 {
	w.data.Dots(w.all[:b.hi-b.lo], b.lo, v)
	for k, place := range places {
		dst[k] = w.all[place]
	}
	return dst[:len(places)]
}

// scatter adds to dst some rows of a block, each times its weight and the factor.
func (w *workspace) scatter(dst []float64, b block, places []int32, weights []float64, factor float64) {
	scales := w.all[:b.hi-b.lo]
	clear(scales)
	for k, place := range places {
		scales[place] = factor * weights[k]
	}
	w.data.Accumulate(dst, b.lo, scales)
}

// addPairs adds to dst the factor times Σ loss′·(x_a − x_b), over the positives a
// of one block and the negatives b of another. If it is given, adjust may first
// change the slopes of the k-th positive against all the negatives.
func (w *workspace) addPairs(dst []float64, factor float64, from, against block, theta []float64, adjust func(k int, slopes []float64)) {
	above, below := w.gather(w.above, from, from.positives, theta), w.gather(w.below, against, against.negatives, theta)
	differences, slopes, belowWeights := w.differences[:len(below)], w.slopes[:len(below)], w.belowWeights[:len(below)]
	clear(belowWeights)
	for k, margin := range above {
		rows.Combine(differences, margin, w.ones, -1, below)
		rows.Logistic(slopes, differences, w.ones)
		if adjust != nil {
			adjust(k, slopes)
		}
		w.aboveWeights[k] = floats.Sum(slopes)
		floats.Add(belowWeights, slopes)
	}
	w.scatter(dst, from, from.positives, w.aboveWeights, factor)
	w.scatter(dst, against, against.negatives, belowWeights, -factor)
}

// inParts cuts all the rows into blocks that are each worth a thread.
func inParts[T any](r *Ranking, body func(w *workspace, part block) T) []T {
	const pairsOfPart, maxParts = 1 << 16, 16
	parts := min(1+int(r.Pairs)/pairsOfPart, maxParts)
	return parallel.Map(r.p.Rows(), parallel.Chunks(r.p.Rows(), parts), func(lo, hi int) T {
		return body(newWorkspace(r.p.Data, r.p.Rows()), newBlock(r.p.Data, lo, hi))
	})
}

func (r *Ranking) pairWeight() float64 { return 1 / (float64(r.p.Rows()) * float64(r.p.Rows())) }

// Value returns the objective.
func (r *Ranking) Value(theta []float64) float64 {
	sums := inParts(r, func(w *workspace, part block) (sum float64) {
		below := w.gather(w.below, r.whole, r.whole.negatives, theta)
		for _, margin := range w.gather(w.above, part, part.positives, theta) {
			losses := 0.0
			for _, other := range below {
				losses += problem.Logistic.Value(1, margin-other)
			}
			sum += losses
		}
		return sum
	})
	return r.pairWeight()*floats.Sum(sums) + r.p.Lambda/2*floats.Dot(theta, theta)
}

// Gradient sets dst to the objective's gradient.
func (r *Ranking) Gradient(dst, theta []float64) {
	r.sumParts(dst, theta, func(sum []float64, w *workspace, part block) {
		w.addPairs(sum, r.pairWeight(), part, r.whole, theta, nil)
	})
}

// HessianProduct sets dst to the objective's Hessian at theta times v.
func (r *Ranking) HessianProduct(dst, theta, v []float64) {
	r.sumParts(dst, v, func(sum []float64, w *workspace, part block) {
		above := w.gather(make([]float64, len(part.positives)), part, part.positives, v)
		below := w.gather(make([]float64, len(r.whole.negatives)), r.whole, r.whole.negatives, v)
		w.addPairs(sum, r.pairWeight(), part, r.whole, theta, func(k int, slopes []float64) {
			for b, slope := range slopes {
				slopes[b] = -slope * (1 + slope) * (above[k] - below[b])
			}
		})
	})
}

// sumParts sets dst to λv plus what every part adds.
func (r *Ranking) sumParts(dst, v []float64, add func(sum []float64, w *workspace, part block)) {
	floats.ScaleTo(dst, r.p.Lambda, v)
	for _, sum := range inParts(r, func(w *workspace, part block) []float64 {
		sum := make([]float64, len(dst))
		add(sum, w, part)
		return sum
	}) {
		floats.Add(dst, sum)
	}
}
