package files

import (
	"io"

	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/parallel"
)

// WriteRows writes the rows 0 to n-1 in order, and prints them on all cores.
// The function appends the rows lo to hi-1; items is how many numbers or edges all n hold.
func WriteRows(w io.Writer, n, items int, appendRows func(text []byte, lo, hi int) []byte) (err error) {
	const blockItems, blocksAtOnce = 4096, 8
	const itemBytes = 40 // a guess, which spares most of the growing
	grain := max(1, int(blockItems*float64(n)/float64(max(items, n, 1))))
	// While one batch of blocks is printed, a thread writes the batch before it.
	var printing, writing [blocksAtOnce][]byte
	for start := 0; start < n+blocksAtOnce*grain && err == nil; start += blocksAtOnce * grain {
		parallel.For(1+blocksAtOnce, func(job int) {
			k := job - 1
			switch lo := start + k*grain; {
			case job == 0:
				for k := 0; k < blocksAtOnce && err == nil; k++ {
					_, err = w.Write(writing[k])
				}
			case lo >= n:
				printing[k] = nil
			default:
				if printing[k] == nil {
					printing[k] = memory.Make[byte](itemBytes * min(items, blockItems))
				}
				printing[k] = appendRows(printing[k][:0], lo, min(lo+grain, n))
			}
		})
		printing, writing = writing, printing
	}
	return err
}
