package averaging

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/matrix"
	"github.com/gossipcalc/gossipcalc/topologies"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// MeanExchange returns E[W] of Pairwise: an edge is drawn with probability
// (1/d_i + 1/d_j)/n, and its weight is half of that.
func MeanExchange(g *topologies.Graph) (*matrix.W, error) {
	weights := make([]float64, 0, g.Edges())
	for edge := range g.All() {
		weights = append(weights, (1/float64(g.Degree(edge.From))+1/float64(g.Degree(edge.To)))/float64(2*g.Nodes()))
	}
	return matrix.FromEdgeWeights(g, weights)
}

// Momentum accelerates Pairwise. The zero value does not.
type Momentum struct {
	Theta float64 // the rate: the mean squared error is at most 2(1 − Theta)ᵗ
	Gamma float64 // how much farther than x the second variable moves
}

// NewMomentum takes a lower bound on the gap of MeanExchange, and an upper bound
// on the effective resistance of any edge when the probabilities are conductances.
func NewMomentum(gap, resistance float64) Momentum {
	return Momentum{Theta: min(1, math.Sqrt(gap/resistance)), Gamma: 1 / math.Sqrt(gap*resistance)}
}

// pull is the share of their difference by which x and y approach each other in a step.
func (m Momentum) pull() float64 { return m.Theta / (1 + m.Theta) }

// Pairwise is randomised gossip: in an iteration a random node calls a random
// neighbour, and the two take their average. See Boyd, Ghosh, Prabhakar and Shah, 2006.
//
// With Momentum every node also holds y, which starts at x, and an iteration is
//
//	all nodes:  (x, y) ← (x + a(y − x), y − a(y − x)),   a = θ/(1 + θ)
//	the pair:   h = (x_i − x_j)/2;  x_i −= h;  x_j += h;  y_i −= γh;  y_j += γh.
//
// See Hendrikx, Bach and Massoulié, AISTATS 2019. Neither an iteration nor
// Error takes longer on a larger graph. It implements algorithms.Method.
type Pairwise struct {
	graph    *topologies.Graph
	momentum Momentum
	rng      *rand.Rand
	start    *Start

	// x is mid + fade·half and y is mid − fade·half, so that idle nodes need no work.
	mid, half  []float64
	fade       float64
	mm, mh, hh float64 // running inner products of mid and half
	summedAt   float64 // the squared error when they were last summed afresh
	steps      int
	pairs      [256][2]int32 // drawn ahead, so that their cache misses overlap
	means      []float64
}

// NewPairwise starts the method on a connected, undirected graph. It owns the generator from then on.
func NewPairwise(g *topologies.Graph, momentum Momentum, start *Start, rng *rand.Rand) *Pairwise {
	p := &Pairwise{graph: g, momentum: momentum, rng: rng, start: start, mid: start.byNode(), fade: 1, means: make([]float64, start.Columns())}
	if momentum.Theta > 0 {
		p.half = make([]float64, len(p.mid))
	}
	p.sumAfresh()
	return p
}

func (p *Pairwise) sumAfresh() {
	p.mm = matrix.Center(p.mid, p.means)
	if p.half != nil {
		floats.Scale(p.fade, p.half)
		p.fade, p.mh, p.hh = 1, floats.Dot(p.mid, p.half), floats.Dot(p.half, p.half)
	}
	p.summedAt = p.squares()
}

func (p *Pairwise) squares() float64 { return max(0, p.mm+p.fade*(2*p.mh+p.fade*p.hh)) }

// draw takes the node from the whole part of a random number times n, and the neighbour from its fraction.
func (p *Pairwise) draw() {
	offsets, neighbors, _ := p.graph.Adjacency()
	var fractions [len(p.pairs)]uint64
	for k := range p.pairs {
		node, fraction := bits.Mul64(p.rng.Uint64(), uint64(p.graph.Nodes()))
		p.pairs[k][0], fractions[k] = int32(node), fraction
	}
	for k, fraction := range fractions {
		first, end := offsets[p.pairs[k][0]], offsets[p.pairs[k][0]+1]
		choice, _ := bits.Mul64(fraction, uint64(end-first))
		p.pairs[k][1] = neighbors[first+int32(choice)]
	}
}

// Advance implements algorithms.Method.
func (p *Pairwise) Advance(iterations int) {
	for iterations > 0 && p.graph.Edges() > 0 {
		used := p.steps % len(p.pairs)
		if used == 0 {
			p.draw()
		}
		pairs := p.pairs[used:min(len(p.pairs), used+iterations)]
		if p.half == nil {
			p.average(pairs)
		} else {
			p.accelerate(pairs)
		}
		p.steps, iterations = p.steps+len(pairs), iterations-len(pairs)
	}
}

func (p *Pairwise) average(pairs [][2]int32) {
	x, columns, lost := p.mid, len(p.means), 0.0
	for _, pair := range pairs {
		for i, j, end := int(pair[0])*columns, int(pair[1])*columns, int(pair[0]+1)*columns; i < end; i, j = i+1, j+1 {
			difference, mean := x[i]-x[j], (x[i]+x[j])/2
			x[i], x[j], lost = mean, mean, lost+difference*difference
		}
	}
	p.mm -= lost / 2
}

func (p *Pairwise) accelerate(pairs [][2]int32) {
	mid, half, columns := p.mid, p.half, len(p.means)
	shrink, onMid, onHalf := 1-2*p.momentum.pull(), (1+p.momentum.Gamma)/2, (1-p.momentum.Gamma)/2
	for _, pair := range pairs {
		if p.fade *= shrink; p.fade < 1e-6 {
			p.sumAfresh()
		}
		fade, unfaded := p.fade, onHalf/p.fade
		for i, j, end := int(pair[0])*columns, int(pair[1])*columns, int(pair[0]+1)*columns; i < end; i, j = i+1, j+1 {
			dm, dh := mid[i]-mid[j], half[i]-half[j]
			h := (dm + fade*dh) / 2
			a, b := onMid*h, unfaded*h
			mid[i], mid[j], half[i], half[j] = mid[i]-a, mid[j]+a, half[i]-b, half[j]+b
			p.mm += 2 * a * (a - dm)
			p.hh += 2 * b * (b - dh)
			p.mh += 2*a*b - a*dh - b*dm
		}
	}
}

// Error implements algorithms.Method.
func (p *Pairwise) Error() float64 {
	if p.squares() < 1e-4*p.summedAt { // before the running sums lose their digits
		p.sumAfresh()
	}
	return math.Sqrt(p.squares())
}

// Cost implements algorithms.Method. An exchange counts as a round of two messages.
func (p *Pairwise) Cost() algorithms.Cost {
	return algorithms.Cost{Rounds: float64(p.steps), Messages: 2 * float64(p.steps)}
}

// State implements algorithms.Method.
func (p *Pairwise) State() []float64 {
	if p.half == nil {
		return p.mid
	}
	return floats.AddScaledTo(make([]float64, len(p.mid)), p.mid, p.fade, p.half)
}

// Values returns what each node holds now, in the order and the units of the start.
func (p *Pairwise) Values() *mat.Dense { return p.start.valuesByNode(p.State()) }
