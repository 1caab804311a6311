package memory

import "unsafe"

const hugePage = 2 << 20

type number interface {
	~uint8 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~float32 | ~float64
}

// Make is make([]T, n) for arrays that may be large. It asks for huge pages,
// which spare most page faults and speed up random access.
func Make[T number](n int) []T {
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(T(0))); size >= hugePage {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
