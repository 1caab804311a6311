package memory

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// advise asks for huge pages, which also speed up random access, or else for
// all pages in one call. A refusal costs only speed, so it is not an error.
func advise(region []byte) {
	advice := unix.MADV_POPULATE_WRITE
	if len(region) >= 2*hugePage {
		advice = unix.MADV_HUGEPAGE
	}
	toPage := -uintptr(unsafe.Pointer(&region[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(region[min(int(toPage), len(region)):], advice)
}
