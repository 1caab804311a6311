package problem

import (
	"sync"

	"gonum.org/v1/gonum/floats"
)

// Model returns the problem that the error θ − θ* sees near the optimum: node i
// has the function θᵀH_iθ/2, where H_i is the Hessian of f_i at θ*. So a
// gradient of the model is a product with a Hessian, and its optimum is 0.
// It has the constants of p and no Data. Hessians are formed on first use.
func (p *Problem) Model() *Problem { return p.model() }

func (p *Problem) linearise() *Problem {
	model := &Problem{Constants: p.Constants, Optimum: make([]float64, p.Features()), nodes: p.nodes, rows: p.rows}
	locals := make([]func() func() smooth, p.nodes)
	for node := range locals {
		locals[node] = sync.OnceValue(func() func() smooth { return p.local(node).frozen(p.Optimum) })
	}
	global := sync.OnceValue(func() func() smooth { return p.global().frozen(p.Optimum) })
	model.local = func(node int) smooth { return linearised{locals[node]()()} }
	model.global = func() smooth { return linearised{global()()} }
	model.deriveLazily()
	model.model = func() *Problem { return model }
	return model
}

// linearised is θᵀHθ/2 for the Hessian of a function that stays expanded at one point.
type linearised struct{ smooth }

func (l linearised) Value(theta []float64) float64 {
	product := make([]float64, len(theta))
	l.hessianProduct(product, theta)
	return floats.Dot(product, theta) / 2
}

func (l linearised) Gradient(dst, theta []float64) { l.hessianProduct(dst, theta) }

func (linearised) quadratic() bool { return true }

func (linearised) expand([]float64) {}
