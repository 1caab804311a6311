package algorithms

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// stillness tells when a state has stopped moving. An error that stays flat is
// no sign of it: on a long path it does so for thousands of rounds.
//
// It compares states ever further apart, and always an even number of
// iterations apart, so that a periodic chain that only flips counts as still.
type stillness struct {
	snapshot []float64
	next     int
}

const (
	firstLook = 64
	// The relative movement that rounding alone causes.
	jitter = 1e-14
)

// clip shortens a stride that would pass the next look.
func (s *stillness) clip(iteration, stride int) int { return min(stride, s.next-iteration) }

func (s *stillness) reached(iteration int, method Method, wanted bool) bool {
	if iteration < s.next {
		return false
	}
	s.next = iteration + max(firstLook, iteration/4&^1)
	if !wanted || iteration == 0 {
		return false
	}
	state := method.State()
	still := len(state) > 0 && len(s.snapshot) == len(state) &&
		floats.Distance(s.snapshot, state, math.Inf(1)) <= jitter*floats.Norm(state, math.Inf(1))
	s.snapshot = append(s.snapshot[:0], state...)
	return still
}
