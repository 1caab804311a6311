package decentralized

import (
	"math"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Run is a Solver under way. It implements algorithms.Method, works on all
// cores, and allocates nothing after its first iteration.
type Run struct {
	problem *problem.Problem
	width   int
	order   []int32           // the node of each row, or nil
	oracles []*problem.Oracle // one a row

	bias state // added to G, if it is set

	theta  state
	blocks []block // all that an iteration carries over, theta first
	// step takes one iteration and returns ‖Θ − Θ*‖².
	step func() float64

	iteration int
	squares   float64
	reference float64
	cost      algorithms.Cost

	workers []worker
	visit   nodeFunc
	body    func(worker int)
	means   []float64
}

// A state has one row for each node, in the order of the network's operator.
type state struct {
	values []float64
	width  int
}

func (s state) row(i int) []float64 { return s.values[i*s.width : (i+1)*s.width] }

// A block is part of a method's state. At the solution it is optimum·Θ* + gradients·G*.
type block struct {
	state
	optimum, gradients float64
	scale              float64 // brings it to the units of Θ
}

// A worker takes a fixed range of rows, so that sums do not depend on the number of threads.
type worker struct {
	scratch []float64
	sum     float64
	_       [32]byte // one cache line a worker
}

// A nodeFunc updates row i and may return a term of a sum. scratch is as long as a row.
type nodeFunc func(i int, scratch []float64) float64

// newRun starts with one row for each node, in the given order.
func newRun(p *problem.Problem, order []int32) *Run {
	r := &Run{problem: p, order: order, oracles: make([]*problem.Oracle, p.Nodes())}
	p.EachNode(func(i int) { r.oracles[i] = p.Node(r.node(i)) })
	return r.laidOut()
}

// newCentralRun starts with a single row, whose function is the mean.
func newCentralRun(p *problem.Problem) *Run {
	return (&Run{problem: p, oracles: []*problem.Oracle{p.Mean()}}).laidOut()
}

func (r *Run) laidOut() *Run {
	const workerEntries, maxWorkers = 1 << 12, 128
	height := len(r.oracles)
	r.width = r.problem.Features()
	r.theta, r.means = r.primal(), make([]float64, r.width)
	r.reference = optimumNorm(r.problem, height)
	r.squares = r.reference * r.reference
	work := height * r.width * (4 + min(r.problem.MaxBlock(), 64*r.width))
	if r.workers = make([]worker, 1); height >= problem.FewNodes {
		r.workers = make([]worker, max(1, min(work/workerEntries, height, maxWorkers)&^1))
	}
	for k := range r.workers {
		r.workers[k].scratch = make([]float64, r.width, r.width+8)
	}
	r.body = func(k int) {
		w, sum := &r.workers[k], 0.0
		for i, end := k*height/len(r.workers), (k+1)*height/len(r.workers); i < end; i++ {
			sum += r.visit(i, w.scratch)
		}
		w.sum = sum
	}
	return r
}

func (r *Run) node(row int) int {
	if r.order == nil {
		return row
	}
	return int(r.order[row])
}

// temporary returns a state that does not outlast an iteration.
func (r *Run) temporary() state {
	return state{memory.Make[float64](len(r.oracles) * r.width), r.width}
}

func (r *Run) carry(b block) state {
	b.state = r.temporary()
	r.blocks = append(r.blocks, b)
	return b.state
}

// primal returns a block that tends to Θ*.
func (r *Run) primal() state { return r.carry(block{optimum: 1, scale: 1}) }

// dual returns a block whose rows always sum to 0, and which tends to gradients·G*.
func (r *Run) dual(gradients, scale float64) state {
	return r.carry(block{gradients: gradients, scale: scale})
}

// eachNode visits every row, on all cores, and returns the sum of the results.
func (r *Run) eachNode(visit nodeFunc) (sum float64) {
	r.visit = visit
	parallel.For(len(r.workers), r.body)
	for k := range r.workers {
		sum += r.workers[k].sum
	}
	return sum
}

// gradient sets dst to row i of G at x.
func (r *Run) gradient(i int, dst, x []float64) {
	if r.oracles[i].Gradient(dst, x); r.bias.values != nil {
		rows.Combine(dst, 1, dst, 1, r.bias.row(i))
	}
}

// distance is row i's term of the squared error.
func (r *Run) distance(i int) float64 { return rows.SquaredDistance(r.theta.row(i), r.problem.Optimum) }

func (r *Run) chargeGradient() { r.cost.Gradients += float64(r.problem.MaxBlock()) }

func (r *Run) chargeSolve() {
	r.cost.Solves++
	r.cost.SolveRows += float64(r.problem.MaxBlock())
}

// chargeTraffic counts rounds only where there is someone to talk to.
func (r *Run) chargeTraffic(rounds, messages int) {
	if r.problem.Nodes() > 1 {
		r.cost.Rounds += float64(rounds)
		r.cost.Messages += float64(messages)
	}
}

// multiply sets dst to Ax and counts the communication.
func (r *Run) multiply(a matrix.Operator, dst, x state) {
	applyLaplacian(a, dst.values, x.values)
	r.chargeTraffic(a.Traffic())
}

// Advance implements algorithms.Method.
func (r *Run) Advance(iterations int) {
	for range iterations {
		r.squares = r.step()
		if r.iteration++; r.iteration%256 == 0 {
			r.removeDrift()
		}
	}
}

// removeDrift takes out the mean that rounding builds up in the dual blocks. No
// method damps it, and it would move the limit away from the optimum.
func (r *Run) removeDrift() {
	for _, b := range r.blocks {
		if b.optimum == 0 {
			matrix.Center(b.values, r.means)
		}
	}
}

// Error implements algorithms.Method.
func (r *Run) Error() float64 { return math.Sqrt(r.squares) / r.reference }

// Cost implements algorithms.Method.
func (r *Run) Cost() algorithms.Cost { return r.cost }

// State implements algorithms.Method.
func (r *Run) State() []float64 { return r.theta.values }

// Values returns a copy of Θ, with a row for each node in the graph's order.
// A method whose nodes always agree has a single row.
func (r *Run) Values() *mat.Dense {
	values := mat.NewDense(len(r.oracles), r.width, nil)
	for i := range r.oracles {
		values.SetRow(r.node(i), r.theta.row(i))
	}
	return values
}

// NewtonSteps returns the most steps that a node's local solves have taken. Each reads its rows at least once, except on a factored quadratic.
func (r *Run) NewtonSteps() (most int) {
	for _, oracle := range r.oracles {
		most = max(most, oracle.NewtonSteps)
	}
	return most
}

// startAtErrorOf sets the state of a run on p's model to 0 less the state at p's solution.
func (r *Run) startAtErrorOf(p *problem.Problem) {
	for _, b := range r.blocks {
		for i := range r.oracles {
			if floats.ScaleTo(b.row(i), -b.optimum, p.Optimum); b.gradients != 0 {
				floats.AddScaled(b.row(i), -b.gradients, p.LocalGradients().RawRowView(r.node(i)))
			}
		}
	}
	r.removeDrift()
	r.reference = optimumNorm(p, len(r.oracles))
	r.squares = r.reference * r.reference
}

// stationary is a run on a model as a predict.Stationary.
type stationary struct{ *Run }

func (s stationary) Size() (length, observed int) {
	return len(s.blocks) * len(s.theta.values), len(s.theta.values)
}

func (s stationary) Save(vector []float64) {
	s.removeDrift()
	for k, b := range s.blocks {
		floats.ScaleTo(vector[k*len(b.values):][:len(b.values)], b.scale/s.reference, b.values)
	}
}

func (s stationary) Load(vector []float64) {
	for k, b := range s.blocks {
		floats.ScaleTo(b.values, s.reference/b.scale, vector[k*len(b.values):][:len(b.values)])
	}
	s.removeDrift()
}
