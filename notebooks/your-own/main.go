// Your-own takes a user's objective and a user's method through experiment.Compare.
package main

// %% prose
// # Your own objective and your own method
//
// Sixteen sensors on a grid each hold one noisy reading of a position, and two of them are far off. They want a robust
// estimate, by a loss that the library does not have and a method that is not in its catalogue.
//
// A line with ✓ is a check: the program fails if the values leave the range in brackets.

// %% code
import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/experiment"
	"github.com/gossipcalc/gossipcalc/experiment/report"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/notebooks/internal/study"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// %% prose
// ## The objective
//
// A node's function needs a value and a gradient. This one is the pseudo-Huber distance √(1 + ‖θ − reading‖²) plus
// μ‖θ‖²/2, so its curvature lies between μ and μ + 1.

// %% code
const mu = 0.01

type sensor struct{ reading []float64 }

func (s sensor) Value(theta []float64) float64 {
	return math.Hypot(1, floats.Distance(theta, s.reading, 2)) + mu*floats.Dot(theta, theta)/2
}

func (s sensor) Gradient(dst, theta []float64) {
	floats.SubTo(dst, theta, s.reading)
	floats.Scale(1/math.Hypot(1, floats.Norm(dst, 2)), dst)
	floats.AddScaled(dst, mu, theta)
}

// %% prose
// ## The method
//
// Each iteration takes a gradient step at every node, and then gossips until the nodes nearly agree, for a number of
// rounds that grows by one each time. This is known as NEAR-DGD+. A method tells the driver how to advance, how far it
// is from the solution, what it has spent and where it stands.

// %% code
type nearDGD struct {
	problem     *problem.Problem
	w           *matrix.W
	nodes       []*problem.Oracle
	step        float64
	theta, next *mat.Dense // a row for each node
	cost        algorithms.Cost
}

func (m *nearDGD) Advance(iterations int) {
	for range iterations {
		for i, node := range m.nodes {
			node.Gradient(m.next.RawRowView(i), m.theta.RawRowView(i))
			floats.AddScaled(m.theta.RawRowView(i), -m.step, m.next.RawRowView(i))
		}
		m.cost.Gradients++
		for range int(m.cost.Gradients) {
			m.gossip()
		}
	}
}

func (m *nearDGD) gossip() {
	for i := range m.nodes {
		mixed := floats.ScaleTo(m.next.RawRowView(i), m.w.Diagonal(i), m.theta.RawRowView(i))
		neighbors, weights := m.w.Row(i)
		for k, j := range neighbors {
			floats.AddScaled(mixed, weights[k], m.theta.RawRowView(int(j)))
		}
		m.cost.Messages += float64(len(neighbors))
	}
	m.theta, m.next = m.next, m.theta
	m.cost.Rounds++
}

// Error is the root-mean-square distance of the nodes from the solution, relative to that at the start.
func (m *nearDGD) Error() float64 {
	distance := 0.0
	for i := range m.nodes {
		distance = math.Hypot(distance, floats.Distance(m.theta.RawRowView(i), m.problem.Optimum, 2))
	}
	return distance / math.Sqrt(float64(len(m.nodes))) / floats.Norm(m.problem.Optimum, 2)
}

func (m *nearDGD) Cost() algorithms.Cost { return m.cost }
func (m *nearDGD) State() []float64      { return m.theta.RawMatrix().Data }

// %% prose
// ## Its entry in the catalogue
//
// A plan fits the method to a case. Only `New` is required; whatever else you know fills the other columns. Here the
// order is that of gradient descent, and the prediction is the time that gossip needs to bring the nodes within eps.

// %% code
func planNearDGD(_ context.Context, c *experiment.Case) (experiment.Plan, error) {
	w, err := c.Network.W()
	if err != nil {
		return experiment.Plan{}, err
	}
	p, l := c.Problem(), -math.Log(c.Options.Eps)
	step := 1 / p.Local.L
	return experiment.Plan{
		Order:      experiment.Known(math.Ceil(p.Local.Kappa() * l)),
		Bound:      experiment.Unknown("none has been derived"),
		Parameters: experiment.Parameters{{Name: "step", Value: step}},
		Predict: func(context.Context) (experiment.Count, error) {
			return experiment.Known(math.Ceil(l / -math.Log(float64(c.Network.Spectrum.Rho)))), nil
		},
		New: func(int) (algorithms.Method, error) {
			m := &nearDGD{problem: p, w: w, step: step}
			m.theta, m.next = mat.NewDense(p.Nodes(), p.Features(), nil), mat.NewDense(p.Nodes(), p.Features(), nil)
			for i := range p.Nodes() {
				m.nodes = append(m.nodes, p.Node(i))
			}
			return m, nil
		},
	}, nil
}

func main() {
	// %% prose
	// ## The problem
	//
	// `FromFunctions` finds the solution that errors are measured from. It lies near the true position, where the plain
	// mean of the readings is dragged away by the two faulty sensors.

	// %% code
	ctx, random := context.Background(), rand.New(rand.NewPCG(1, 1))
	position, mean := []float64{3, -2}, make([]float64, 2)
	sensors := make([]problem.Function, 16)
	for i := range sensors {
		reading := []float64{position[0] + random.NormFloat64()/2, position[1] + random.NormFloat64()/2}
		if i < 2 {
			reading[0] += 40
		}
		sensors[i] = sensor{reading}
		floats.AddScaled(mean, 1/float64(len(sensors)), reading)
	}
	objective := study.Must(problem.FromFunctions(ctx, sensors, 2, problem.Curvature{Mu: mu, L: mu + 1}))
	study.Check("distance of the solution from the position", 0, 0.5, floats.Distance(objective.Optimum, position, 2))
	study.Check("distance of the mean from the position", 4, 6, floats.Distance(mean, position, 2))

	// %% prose
	// ## The comparison
	//
	// The built-in methods get their bounds and predictions on the new objective, and the new method runs beside them.

	// %% code
	options := study.Options(1e-6, "extra", "nids", "admm")
	options.Objective = objective
	options.Custom = []experiment.Method{{Name: "near-dgd", Kind: experiment.OverNetwork, Plan: planNearDGD}}
	network := study.Must(experiment.Open(ctx, "grid:4x4", options))
	comparison := study.Must(experiment.Compare(ctx, network, options))

	counts := study.NewTable(3, "method", "order", "bound", "predicted", "measured", "rounds")
	for _, o := range comparison.Methods {
		counts.Add(o.Name, float64(o.Order), float64(o.Bound), float64(o.Predicted), float64(o.Measured), float64(o.Cost.Rounds))
	}
	counts.Print()
	study.Check("built-in methods, measured over bound", 0, 1, counts.Ratios("measured", "bound")[:3]...)
	study.Check("all four, measured over predicted", 0.7, 1.3, counts.Ratios("measured", "predicted")...)

	// %% prose
	// The new method needs about as many gradients as EXTRA, and far more rounds.

	// %% code
	mine, extra := study.WorkOf(comparison, "near-dgd"), study.WorkOf(comparison, "extra")
	study.Check("near-dgd over extra, gradients", 0.8, 1.25, mine.Rows/extra.Rows)
	study.Check("near-dgd over extra, rounds", 10, 100, mine.Rounds/extra.Rounds)
	study.Show("error-against-iterations", report.ComparisonOn(comparison, report.Axes{X: report.Iterations}), "convergence")
}
