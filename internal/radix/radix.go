// Package radix orders whole numbers in linear time.
package radix

import "github.com/gossipcalc/gossipcalc/internal/memory"

// Ranks returns each key's place in increasing order. Equal keys keep their order. It overwrites the keys.
func Ranks(keys []uint64) []int32 {
	const width, mask = 11, 1<<11 - 1
	n := len(keys)
	order, nextOrder, nextKeys := memory.Make[int32](n), memory.Make[int32](n), memory.Make[uint64](n)
	var varying uint64
	for k, key := range keys {
		order[k], varying = int32(k), varying|(key^keys[0])
	}
	for shift := 0; shift < 64; shift += width {
		if varying>>shift&mask == 0 {
			continue
		}
		var next [mask + 1]int32
		for _, key := range keys {
			next[key>>shift&mask]++
		}
		at := int32(0)
		for digit, count := range next {
			next[digit], at = at, at+count
		}
		for k, key := range keys {
			at := &next[key>>shift&mask]
			nextKeys[*at], nextOrder[*at] = key, order[k]
			*at++
		}
		keys, nextKeys, order, nextOrder = nextKeys, keys, nextOrder, order
	}
	ranks := nextOrder
	for rank, k := range order {
		ranks[k] = int32(rank)
	}
	return ranks
}
