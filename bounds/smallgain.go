package bounds

import "math"

// A Mode is a non-zero eigenvalue Z of A = I − W, with the squared norm of G*/R on its eigenvector.
type Mode struct{ Z, Squares float64 }

// DIGing looks for an envelope of gradient tracking at any step, by a
// small-gain argument: every Hessian is (L + Mu)/2 times I plus a remainder,
// and a rate holds if the recurrence with the first part alone amplifies the
// remainder by less than 1 on the circle of that radius.
//
// With nil modes it takes the worst of a fine grid between Gap and Top.
func (in Instance) DIGing(step float64, modes []Mode) (e Envelope, found bool) {
	if in.Gap < 1e-6 { // the test involves 1 − Gap², which rounding would decide
		return e, false
	}
	test := smallGain{in, step, modes, modes == nil}
	if test.worstOnly {
		const points = 512
		for k := range points + 1 {
			at, all := float64(k)/points, in.Disagreement*in.Disagreement
			test.modes = append(test.modes, Mode{in.Gap * math.Pow(in.Top/in.Gap, at), all}, Mode{in.Gap + at*(in.Top-in.Gap), all})
		}
	}
	failing, passing := 0.0, 1.0
	for range 50 {
		if r := (failing + passing) / 2; test.amplitude(r) < math.Inf(1) {
			passing = r
		} else {
			failing = r
		}
	}
	// The amplitude is unbounded at the least rate that passes.
	r := passing + 0.05*(1-passing)
	e = Envelope{Amplitude: test.amplitude(r), Rate: -math.Log(r)}
	return e, r < 1 && e.Amplitude < math.Inf(1)
}

type smallGain struct {
	Instance
	step      float64
	modes     []Mode
	worstOnly bool // whether the modes are candidates, each with all of G*
}

// amplitude returns that of the envelope with the factor r, or +Inf if r fails the test.
func (s smallGain) amplitude(r float64) float64 {
	centre, remainder := (s.L+s.Mu)/2, (s.L-s.Mu)/2
	x := math.Abs(1 - s.step*centre)
	if !(x < r) {
		return math.Inf(1)
	}
	gain, energy := s.step/(r-x), 0.0
	for _, mode := range s.modes {
		x := (1-mode.Z)*(1-mode.Z) - s.step*centre
		b1, b0 := (1-mode.Z*mode.Z+x)/r, x/(r*r)
		if !(math.Abs(b0) < 1 && math.Abs(b1) < 1+b0) {
			return math.Inf(1)
		}
		gain = max(gain, s.step/(r*r)*peak(r, b1, b0))
		response := math.Pow(s.step/r, 2) * mode.Squares * (1 + b0) / ((1 - b0) * (1 + b0 - b1) * (1 + b0 + b1))
		if s.worstOnly {
			energy = max(energy, response)
		} else {
			energy += response
		}
	}
	if !(remainder*gain < 1) {
		return math.Inf(1)
	}
	return math.Sqrt(energy+1/(1-x*x/(r*r))) / (1 - remainder*gain)
}

// peak returns the greatest |rw − 1|/|w² − b1·w + b0| on the unit circle, where u = 1 − Re w.
func peak(r, b1, b0 float64) float64 {
	d0, d1, d2 := math.Pow(1-b1+b0, 2), 2*b1*(1+b0)-8*b0, 4*b0
	h := (1 - r) * (1 - r) / (2 * r)
	squared := func(u float64) float64 { return 2 * r * (h + u) / (d0 + d1*u + d2*u*u) }
	greatest := max(squared(0), squared(2))
	if u := math.Sqrt(h*h+(d0-h*d1)/d2) - h; 0 < u && u < 2 {
		greatest = max(greatest, squared(u))
	}
	return math.Sqrt(greatest)
}
