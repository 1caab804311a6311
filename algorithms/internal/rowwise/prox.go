package rowwise

import (
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
)

// Prox returns loss′(u) at the root of
//
//	alpha·u + beta·loss′(u) = z,
//
// searching from a guess of u. The left side must increase with u, which allows
// some negative beta. With alpha = 1 this is the proximal step of the loss.
func Prox(loss problem.Loss, label, alpha, beta, z, guess float64) float64 {
	if loss == problem.Ridge {
		return (z - alpha*label) / (alpha + beta)
	}
	return -label * logisticProx(alpha, beta, label*z, label*guess)
}

// logisticProx returns p = 1/(1 + eᵘ) at the root of alpha·u − beta·p = z.
func logisticProx(alpha, beta, z, u float64) (p float64) {
	const (
		maxSteps = 100
		// A step this short is finished by a series, which leaves its cube.
		short = 2e-5
	)
	// The only inflection is at 0, so Newton's method cannot cycle on the root's side of it.
	side := z + beta/2
	for range maxSteps {
		if side*u < 0 || side == 0 {
			u = 0
		}
		p = 1 / onePlusExp(u)
		curvature := p * (1 - p)
		inverse := 1 / (alpha + beta*curvature)
		step := (alpha*u - z - beta*p) * inverse
		if !(math.Abs(step) > short+1e-9*math.Abs(u)) {
			return p + curvature*step*(1+(0.5-p)*step*alpha*inverse)
		}
		u -= step
	}
	return p
}
