package parallel

import (
	"runtime"
	"slices"
	"sync"
	"testing"
)

func TestEveryChunkRunsOnceInConcurrentAndNestedLoops(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for chunks := range 200 {
				runs := make([]int, 3*chunks)
				For(chunks, func(outer int) {
					For(3, func(inner int) { runs[3*outer+inner]++ })
				})
				if i := slices.IndexFunc(runs, func(r int) bool { return r != 1 }); i >= 0 {
					t.Errorf("%d chunks: item %d ran %d times", chunks, i, runs[i])
				}
			}
		})
	}
	callers.Wait()
}

func TestMapKeepsTheOrderOfRanges(t *testing.T) {
	got := Map(10, 4, func(lo, hi int) [2]int { return [2]int{lo, hi} })
	if want := [][2]int{{0, 4}, {4, 8}, {8, 10}}; !slices.Equal(got, want) {
		t.Errorf("ranges = %v, want %v", got, want)
	}
}

func TestEveryTaskAsideRunsOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	var tasks sync.WaitGroup
	runs := make([]int, 500)
	for k := range runs {
		For(k%4, func(int) {}) // which leaves helpers polling, or not
		tasks.Add(1)
		Aside(func() {
			defer tasks.Done()
			For(2, func(chunk int) {
				if chunk == 0 {
					runs[k]++
				}
			})
		})
	}
	tasks.Wait()
	if k := slices.IndexFunc(runs, func(r int) bool { return r != 1 }); k >= 0 {
		t.Errorf("task %d ran %d times", k, runs[k])
	}
}
