package matrix

import (
	"errors"
	"fmt"
)

// A Sequence is the Schedule that repeats a list of matrices for ever. They are
// doubly stochastic and non-negative, so no round moves the mean or spreads the values.
type Sequence struct{ rounds []*General }

// NewSequence checks the matrices of one period.
func NewSequence(rounds ...*General) (*Sequence, error) {
	if len(rounds) == 0 {
		return nil, errors.New("a sequence needs at least one matrix")
	}
	for t, p := range rounds {
		switch {
		case p.Nodes() != rounds[0].Nodes():
			return nil, fmt.Errorf("matrix %d of the sequence has %d rows, but the first has %d", t+1, p.Nodes(), rounds[0].Nodes())
		case !p.RowStochastic() || !p.ColumnStochastic():
			return nil, fmt.Errorf("matrix %d of the sequence does not keep the average: its rows and its columns must all sum to 1", t+1)
		case !p.NonNegative():
			return nil, fmt.Errorf("matrix %d of the sequence has a negative entry", t+1)
		}
	}
	return &Sequence{rounds}, nil
}

// Rounds returns one period. The caller must not modify it.
func (s *Sequence) Rounds() []*General { return s.rounds }

// At implements Schedule.
func (s *Sequence) At(round int) Operator { return s.rounds[round%len(s.rounds)] }
