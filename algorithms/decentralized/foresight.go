package decentralized

// Where a node's next row needs no gradient but its own, it can take the next
// gradient at once, while its data are still in the cache. Doing so in every
// other iteration halves what is read from main memory, and changes no number.

// allowForesight turns that on, if the data outgrow both the cache and the states.
func (r *Run) allowForesight() {
	const cached = 1 << 17
	if entries := r.oracles[len(r.oracles)/2].Entries(); entries*len(r.oracles) > cached && entries > 4*r.width {
		r.next = r.temporary()
	}
}

// currentGradients returns the span's rows of G(Θ), which the caller may overwrite.
func (r *Run) currentGradients(b *span) []float64 {
	if r.foreseen {
		return r.next.at(b)
	}
	return r.gradients(b, r.theta)
}

// foresee must follow the last change to the span's rows of Θ in an iteration.
func (r *Run) foresee(b *span) {
	if r.next.values != nil && !r.foreseen {
		r.gradientsTo(r.next.at(b), b, r.theta)
	}
}
