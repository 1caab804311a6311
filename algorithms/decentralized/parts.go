package decentralized

import (
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/matrix"
)

// Problem returns what the nodes minimise.
func (s *Setting) Problem() *problem.Problem { return s.problem }

// W returns the gossip matrix.
func (s *Setting) W() *matrix.W { return s.w }
