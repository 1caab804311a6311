//go:build !amd64 || purego

package householder

func sweepFast(_, _, _, _, _ []float64, _ int) (dot float64, done int) { return 0, 0 }
