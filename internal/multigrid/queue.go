package multigrid

import "slices"

// A degreeQueue yields a node of least degree, or nearly so, in constant time.
type degreeQueue struct {
	nodes   []queued
	buckets [lastBucket + 1]int32 // the first node of each doubly linked list
	lowest  int32
}

type queued struct{ degree, previous, next int32 }

// Degrees from this one up share a bucket, since their order matters little.
const lastBucket = 255

func newDegreeQueue(degrees []int32) *degreeQueue {
	q := &degreeQueue{nodes: make([]queued, len(degrees))}
	for b := range q.buckets {
		q.buckets[b] = none
	}
	for node, degree := range slices.Backward(degrees) {
		q.nodes[node].degree = degree
		q.link(int32(node))
	}
	return q
}

func (q *degreeQueue) link(node int32) {
	n := &q.nodes[node]
	bucket := min(n.degree, lastBucket)
	n.previous, n.next = none, q.buckets[bucket]
	if n.next != none {
		q.nodes[n.next].previous = node
	}
	q.buckets[bucket], q.lowest = node, min(q.lowest, bucket)
}

func (q *degreeQueue) unlink(node int32) {
	n := q.nodes[node]
	if n.previous == none {
		q.buckets[min(n.degree, lastBucket)] = n.next
	} else {
		q.nodes[n.previous].next = n.next
	}
	if n.next != none {
		q.nodes[n.next].previous = n.previous
	}
}

func (q *degreeQueue) change(node, by int32) {
	q.unlink(node)
	q.nodes[node].degree += by
	q.link(node)
}

func (q *degreeQueue) pop() int32 {
	for q.buckets[q.lowest] == none {
		q.lowest++
	}
	node := q.buckets[q.lowest]
	q.unlink(node)
	return node
}
