package rowwise

import (
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/rows"
)

// A Prox is the equation
//
//	Alpha·u + Beta·loss′(u) = Z
//
// for a row with this label. The left side must increase with u, which allows
// some negative Beta. With Alpha = 1 it is the proximal step of the loss.
type Prox struct{ Label, Alpha, Beta, Z float64 }

const maxNewtonSteps = 100

// Solve returns loss′(u) at the root, searching from a guess of u.
func (e Prox) Solve(loss problem.Loss, guess float64) (slope float64) {
	if loss == problem.Ridge {
		return (e.Z - e.Alpha*e.Label) / (e.Alpha + e.Beta)
	}
	for u, done, steps := guess, false, 0; !done && steps < maxNewtonSteps; steps++ {
		u = e.onRootSide(u)
		u, slope, done = e.newton(u, -e.Label/onePlusExp(e.Label*u))
	}
	return slope
}

// onRootSide moves u to 0 if the root lies beyond. The logistic slope's only
// inflection is at 0, so Newton's method cannot cycle on the root's side of it.
func (e Prox) onRootSide(u float64) float64 {
	if side := e.Z + e.Label*e.Beta/2; side*u < 0 || side == 0 {
		return 0
	}
	return u
}

// newton steps from u, where the logistic loss has the given slope. If it is done, root is the slope at the root.
func (e Prox) newton(u, slope float64) (next, root float64, done bool) {
	const short = 2e-5 // a step this short is finished by a series, which leaves its cube
	p := -e.Label * slope
	curvature := p * (1 - p)
	inverse := 1 / (e.Alpha + e.Beta*curvature)
	step := (e.Alpha*u - e.Z + e.Beta*slope) * inverse
	root = slope - curvature*step*(1+(0.5-p)*e.Label*step*e.Alpha*inverse)
	return u - step, root, !(math.Abs(step) > short+1e-9*math.Abs(u))
}

// BatchSize is the most rows of a Batch.
const BatchSize = 32

// A Batch solves equations that do not depend on each other. One alone waits for
// each exponential in turn, where these take theirs together from a vector kernel.
type Batch struct {
	Len int

	equations                [BatchSize]Prox
	labels, u, slopes, roots [BatchSize]float64
}

// Add appends an equation with a guess of its u.
func (b *Batch) Add(e Prox, guess float64) {
	b.equations[b.Len], b.u[b.Len] = e, guess
	b.Len++
}

// Solve empties the batch, and returns what Solve would for each equation, whichever others are with it.
func (b *Batch) Solve(loss problem.Loss) []float64 {
	left, roots := b.Len, b.roots[:b.Len]
	b.Len = 0
	var open [BatchSize]int // the equations that the places of u stand for
	for k := range roots {
		if e := b.equations[k]; loss == problem.Ridge {
			roots[k], left = e.Solve(loss, 0), 0
		} else {
			open[k], b.labels[k], b.u[k] = k, e.Label, e.onRootSide(b.u[k])
		}
	}
	for steps := 0; left > 0 && steps < maxNewtonSteps; steps++ {
		rows.Logistic(b.slopes[:(left+3)&^3], b.u[:], b.labels[:]) // whole vectors, which all round alike
		kept := 0
		for place, k := range open[:left] {
			e := b.equations[k]
			u, root, done := e.newton(b.u[place], b.slopes[place])
			roots[k], open[kept], b.labels[kept], b.u[kept] = root, k, e.Label, e.onRootSide(u)
			if !done {
				kept++
			}
		}
		left = kept
	}
	return roots
}
