package matrix

import (
	"github.com/gossipcalc/gossipcalc/internal/kernel"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/sliced"
	"gonum.org/v1/gonum/mat"
)

// An Operator is A = I − W for a symmetric W whose rows sum to 1, known by its products.
// General is one too, for the methods made for directed networks.
//
// It works on states: row-major slices with one row for each node and any
// number of columns. Rows are in the operator's own order; Pack and Unpack
// convert from and to the order of the graph.
type Operator interface {
	Nodes() int

	// Order returns the node that each row of a state belongs to, or nil if row i is node i.
	Order() []int32

	// Traffic returns the communication rounds that one product takes, and the messages sent in them.
	Traffic() (rounds, messages int)

	// Relax sets dst to Keep·x + Momentum·(x − prev) − Step·Ax in one pass,
	// allocating nothing. dst may be prev but not x. Without momentum, pass x as prev.
	Relax(dst, x, prev []float64, c Coefficients) Sums
}

// Coefficients are the Keep, Momentum and Step of Operator.Relax. A round of
// gossip is {Keep: 1, Step: 1}, and the product Ax is {Step: -1}.
type Coefficients = kernel.Coefficients

// Sums are by-products of Operator.Relax: Squares is ‖dst‖², Dot is ⟨x, dst⟩,
// and Total is the sum of all entries of dst.
type Sums = kernel.Sums

// Center subtracts from each column of a state its mean, which it leaves in
// means, and returns the squared norm of the result. There are len(means) columns.
func Center(state, means []float64) (squares float64) { return kernel.Center(state, means) }

// A Schedule gives the operator of each round of a network that may change.
// All its operators have the same nodes in the same order.
type Schedule interface {
	// At returns the operator of a round, counted from 0. Rounds are asked for in
	// order, and an operator is used only until the next call.
	At(round int) Operator
}

// Static is the schedule of a network that never changes.
type Static struct{ Operator }

// At returns the one operator.
func (s Static) At(int) Operator { return s.Operator }

// A Laplacian is the Operator of a W. It multiplies on all cores, with results
// that do not depend on their number, and is safe for concurrent use.
type Laplacian sliced.Matrix

func (a *Laplacian) layout() *sliced.Matrix { return (*sliced.Matrix)(a) }

// Nodes returns the order of the matrix.
func (a *Laplacian) Nodes() int { return a.layout().Nodes() }

// Order implements Operator.
func (a *Laplacian) Order() []int32 { return a.layout().Order() }

// Traffic returns one round, with a message each way on every edge.
func (a *Laplacian) Traffic() (rounds, messages int) { return 1, a.layout().Entries() }

// Relax implements Operator.
func (a *Laplacian) Relax(dst, x, prev []float64, c Coefficients) Sums {
	return a.layout().Relax(dst, x, prev, c)
}

// Pack returns x, which has a row for each node, as a state of the operator.
func Pack(a Operator, x mat.Matrix) []float64 {
	rows, columns := x.Dims()
	if rows != a.Nodes() {
		panic(mat.ErrShape)
	}
	dense, ok := x.(*mat.Dense)
	if !ok {
		dense = mat.DenseCopyOf(x)
	}
	state := memory.Make[float64](rows * columns)
	eachRow(a, func(row, node int) { copy(state[row*columns:], dense.RawRowView(node)) })
	return state
}

// Unpack is the inverse of Pack.
func Unpack(a Operator, state []float64) *mat.Dense {
	columns := len(state) / a.Nodes()
	x := mat.NewDense(a.Nodes(), columns, memory.Make[float64](len(state)))
	eachRow(a, func(row, node int) { copy(x.RawRowView(node), state[row*columns:]) })
	return x
}

func eachRow(a Operator, visit func(row, node int)) {
	order := a.Order()
	parallel.Ranges(a.Nodes(), 8192, func(lo, hi int) {
		for row := lo; row < hi; row++ {
			if order == nil {
				visit(row, row)
			} else {
				visit(row, int(order[row]))
			}
		}
	})
}

// Apply returns Wx for the operator's W, where x has a row for each node in the
// graph's order. A loop should Pack once and call Relax instead.
func Apply(a Operator, x mat.Matrix) *mat.Dense {
	state := Pack(a, x)
	next := memory.Make[float64](len(state))
	a.Relax(next, state, state, Coefficients{Keep: 1, Step: 1})
	return Unpack(a, next)
}
