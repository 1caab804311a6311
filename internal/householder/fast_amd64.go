//go:build !purego

package householder

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// sweepFast is sweep for the first entries of row i, and returns how many it took.
func sweepFast(row, v, w, u, product []float64, i int) (dot float64, done int) {
	if done = i &^ 7; !hasAVX2 || done == 0 {
		return 0, 0
	}
	return sweepAVX2(&row[0], &v[0], &w[0], &u[0], &product[0], done, v[i], w[i], u[i]), done
}
