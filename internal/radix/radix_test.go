package radix

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRanksAgainstAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, mask := range []uint64{0, 7, 1<<63 | 1<<30, 1<<64 - 1} {
		keys, order := make([]uint64, 3000), make([]int, 3000)
		for k := range keys {
			keys[k], order[k] = random.Uint64()&mask, k
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
		for k, rank := range Ranks(keys) {
			if order[rank] != k {
				t.Fatalf("mask %x: key %d has rank %d, which belongs to key %d", mask, k, rank, order[rank])
			}
		}
	}
}
