package lanczos

import "context"

// Lanczos on a resolvent has found the eigenvalues near its pole long before this.
const resolventSteps = 64

// QuadratureNear is Quadrature in O(Order) time, for functions that fall off
// exponentially away from a pole outside the spectrum, over a length like the
// pole's distance from it or more. Its nodes have no Residual.
func (t Tridiagonal) QuadratureNear(ctx context.Context, pole float64) ([]Node, error) {
	// T − pole = L D Lᵀ is definite, so it needs no pivoting.
	k := t.Order()
	inverse, lower := make([]float64, k), make([]float64, k)
	coupling := 0.0
	for j, alpha := range t.Alpha {
		inverse[j] = 1 / (alpha - pole - coupling)
		lower[j] = t.Beta[j] * inverse[j]
		coupling = t.Beta[j] * lower[j]
	}
	solve := func(dst, v []float64) {
		carry := 0.0
		for j, value := range v {
			dst[j] = value - carry
			carry = lower[j] * dst[j]
		}
		carry = 0
		for j := k - 1; j >= 0; j-- {
			dst[j] = dst[j]*inverse[j] - lower[j]*carry
			carry = dst[j]
		}
	}
	start := make([]float64, k)
	start[0] = 1
	process := New(&Product{Multiply: solve}, start, 0)
	process.Extend(resolventSteps)
	nodes, err := process.Quadrature(ctx)
	for j, node := range nodes {
		nodes[j] = Node{Value: pole + 1/node.Value, Weight: node.Weight}
	}
	return nodes, err
}
