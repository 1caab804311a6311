package parallel

// Chunks returns how many pieces of at most grain items cover n items.
func Chunks(n, grain int) int { return (n + grain - 1) / grain }

// Ranges calls body on consecutive ranges of at most grain items that cover [0, n).
func Ranges(n, grain int, body func(lo, hi int)) {
	For(Chunks(n, grain), func(chunk int) {
		body(chunk*grain, min(n, (chunk+1)*grain))
	})
}

// Map is Ranges for a body with a result. The results come in the order of their ranges.
func Map[T any](n, grain int, body func(lo, hi int) T) []T {
	results := make([]T, Chunks(n, grain))
	Ranges(n, grain, func(lo, hi int) { results[lo/grain] = body(lo, hi) })
	return results
}
