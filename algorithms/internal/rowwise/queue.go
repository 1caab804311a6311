// Package rowwise holds what the methods that step on one row at a time share:
// rows drawn ahead of their use, and the proximal step of a row's loss.
package rowwise

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/kernel"
	"github.com/gossipcalc/gossipcalc/internal/random"
)

// Check returns an error if single rows cannot be drawn from a problem.
func Check(p *problem.Problem) error {
	if p.Data == nil {
		return errors.New("it draws single rows, and the problem is given by functions without data")
	} else if p.Rows() > math.MaxInt32/2 {
		return fmt.Errorf("it draws from at most %d rows, not %d", math.MaxInt32/2, p.Rows())
	}
	return nil
}

// ErrorCost returns roughly how many steps on a row take as long as a pass over one iterate.
func ErrorCost(data *problem.Data) float64 {
	return float64(data.Features) / (60 + 3*float64(len(data.Values))/float64(data.Rows()))
}

// A Draw fills dst with the next choices. One that is no row's number stands for some other step.
type Draw func(dst []int32)

// Split returns a stream of its own, seeded from source.
func Split(source *rand.Rand) *rand.PCG { return rand.NewPCG(source.Uint64(), source.Uint64()) }

// Uniform draws among so many rows.
func Uniform(rows int, source *rand.Rand) Draw {
	bits := Split(source)
	return func(dst []int32) {
		for k := range dst {
			dst[k] = int32(Below(rows, bits))
		}
	}
}

// Weighted draws from a table.
func Weighted(table random.Alias, source *rand.Rand) Draw {
	bits := Split(source)
	return func(dst []int32) {
		for k := range dst {
			dst[k] = int32(table.Pick(bits.Uint64()))
		}
	}
}

// Below returns a uniform draw from 0 to n−1, with a bias below n/2⁶⁴.
func Below(n int, source *rand.PCG) int {
	drawn, _ := bits.Mul64(source.Uint64(), uint64(n))
	return int(drawn)
}

// Wait returns the number of failures before the first success, each of which has the given probability.
func Wait(probability float64, source *rand.Rand) int {
	if probability <= 0 {
		return math.MaxInt
	}
	return int(min(source.ExpFloat64()/-math.Log1p(-probability), math.MaxInt/2))
}

const (
	batch = 256
	// A row is asked for this many steps before its use, and a sparse row's offsets twice as many.
	ahead = 8
	// Data with fewer entries stay in the cache by themselves.
	cachedEntries = 1 << 16
)

// A Queue hands out draws, whose rows it has brought into the cache by then.
// The draws do not depend on how a run is cut into calls.
type Queue struct {
	Draw Draw

	data   *problem.Data
	beside []column
	at     int // 0 before the first draw
	drawn  [batch + 2*ahead]int32
}

type column struct {
	values []float64
	width  int
}

// NewQueue takes tables that have so many numbers for each row, and are prefetched with it.
func NewQueue(data *problem.Data, draw Draw, tables ...[]float64) *Queue {
	q := &Queue{Draw: draw, data: data}
	if len(data.Values) > cachedEntries {
		q.beside = []column{{data.Labels, 1}}
		for _, table := range tables {
			q.beside = append(q.beside, column{table, len(table) / data.Rows()})
		}
	}
	return q
}

// Next returns the next draw.
func (q *Queue) Next() int {
	if q.at%batch == 0 {
		q.refill()
	}
	if q.beside != nil {
		q.prefetch(int(q.drawn[q.at+ahead]), int(q.drawn[q.at+2*ahead]))
	}
	q.at++
	return int(q.drawn[q.at-1])
}

// Peek returns the draw after the one that Next has just returned.
func (q *Queue) Peek() int { return int(q.drawn[q.at]) }

func (q *Queue) refill() {
	kept := 0
	if q.at > 0 {
		kept = copy(q.drawn[:], q.drawn[batch:])
	}
	q.Draw(q.drawn[kept:])
	q.at = 0
}

func (q *Queue) prefetch(soon, later int) {
	if later < len(q.data.Offsets)-1 {
		kernel.PrefetchAll(q.data.Offsets[later : later+2])
	}
	if soon >= q.data.Rows() {
		return
	}
	columns, values := q.data.Row(soon)
	kernel.PrefetchAll(values)
	kernel.PrefetchAll(columns)
	for _, c := range q.beside {
		kernel.Prefetch(&c.values[soon*c.width])
	}
}
