package averaging

import (
	"math"
	"slices"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/internal/rows"
	"github.com/gossipcalc/gossipcalc/matrix"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Jacobi applies the Jacobi polynomials that suit a graph which looks like a
// lattice of the given dimension. It needs no gap, only eigenvalues of W in
// [−1, 1]. It is fast at first, but its error falls only like a power of t.
// See Berthier, Bach and Gaillard, SIAM J. Mathematics of Data Science 2(1), 2020.
func Jacobi(dimension float64) Recurrence {
	return func(round int) matrix.Coefficients {
		t := float64(round - 1)
		s, k := 2*t+dimension/2, (t+1+dimension/2)*(t+1+dimension/2)
		return matrix.Coefficients{Keep: 1, Momentum: t * t * (s + 2) / (k * s), Step: (s + 1) * (s + 2) / (2 * k)}
	}
}

// FiniteTime removes one eigenvalue of A in each round, and so is exact after
// as many rounds as there are distinct ones. See Sundaram and Hadjicostis, ACC 2007.
type FiniteTime struct {
	Roots []float64 // the distinct non-zero eigenvalues of A, in Leja order
	Noise float64   // about the most error that rounding leaves at the end
}

// NewFiniteTime takes all non-zero eigenvalues of A, which are positive and good to about 1e-15.
func NewFiniteTime(eigenvalues []float64) FiniteTime {
	const same, rounding = 1e-10, 0x1p-52
	var roots []float64
	uncertainty := 8 * rounding
	for rest := slices.Sorted(slices.Values(eigenvalues)); len(rest) > 0; {
		size, _ := slices.BinarySearch(rest, rest[0]+same)
		roots, uncertainty = append(roots, rest[size/2]), max(uncertainty, rest[size-1]-rest[0])
		rest = rest[size:]
	}
	// Leja order: the largest first, then always the one farthest from those before it.
	distance := make([]float64, len(roots)) // the logarithm of the product of those distances, and at the end of all
	slices.Reverse(roots)
	logProduct := 0.0
	for k := range roots {
		next := k + floats.MaxIdx(distance[k:])
		roots[k], roots[next], distance[k], distance[next] = roots[next], roots[k], distance[next], distance[k]
		logProduct += math.Log(roots[k])
		for j := k + 1; j < len(roots); j++ {
			apart := math.Log(math.Abs(roots[j] - roots[k]))
			distance[j], distance[k] = distance[j]+apart, distance[k]+apart
		}
	}
	// A root that is slightly off leaves its mode times the slope of the polynomial there.
	worst := math.Inf(-1)
	for _, apart := range distance {
		worst = max(worst, apart-logProduct)
	}
	return FiniteTime{roots, uncertainty * math.Exp(worst)}
}

// Recurrence returns the rounds, which start over after the last root.
func (f FiniteTime) Recurrence() Recurrence {
	return func(t int) matrix.Coefficients {
		return matrix.Coefficients{Keep: 1, Step: 1 / f.Roots[(t-1)%len(f.Roots)]}
	}
}

// ParameterFree has, in every round, the least error that any polynomial in W
// can reach from its start: it is the conjugate residual method on Ax = 0. It
// needs two sums over the whole network in each round, which its Cost leaves out.
// See Berthier, Bach and Gaillard, as for Jacobi. It implements algorithms.Method.
type ParameterFree struct {
	a                     matrix.Operator
	start                 *Start
	x, product, direction []float64
	energy                float64 // ⟨x, Ax⟩ before the latest round
	err                   float64
	rounds                int
	means                 []float64
}

// NewParameterFree starts the method on an operator with no negative eigenvalue.
func NewParameterFree(a matrix.Operator, start *Start) *ParameterFree {
	size := len(start.deviation)
	return &ParameterFree{
		a: a, start: start, x: slices.Clone(start.deviation), product: make([]float64, size), direction: make([]float64, size),
		energy: math.Inf(1), err: start.firstError(), means: make([]float64, start.Columns()),
	}
}

// Advance implements algorithms.Method.
func (p *ParameterFree) Advance(iterations int) {
	for range iterations {
		p.rounds++
		energy := p.a.Relax(p.product, p.x, p.x, matrix.Coefficients{Step: -1}).Dot
		squares := rows.Combine(p.direction, 1, p.product, energy/p.energy, p.direction)
		if !(energy > 1e-200 && squares > 0) {
			continue
		}
		p.energy, p.err = energy, math.Sqrt(rows.Combine(p.x, 1, p.x, -energy/squares, p.direction))
		if p.err < 1e-10 { // where the mean that rounding has built up starts to show
			p.err = math.Sqrt(matrix.Center(p.x, p.means))
		}
	}
}

// Error implements algorithms.Method.
func (p *ParameterFree) Error() float64 { return p.err }

// Cost implements algorithms.Method.
func (p *ParameterFree) Cost() algorithms.Cost { return traffic(p.a, p.rounds) }

// State implements algorithms.Method.
func (p *ParameterFree) State() []float64 { return p.x }

// Values returns what each node holds now, in the order and the units of the start.
func (p *ParameterFree) Values() *mat.Dense { return p.start.values(p.x) }

func traffic(a matrix.Operator, products int) algorithms.Cost {
	rounds, messages := a.Traffic()
	return algorithms.Cost{Rounds: float64(products) * float64(rounds), Messages: float64(products) * float64(messages)}
}
