package memory

import "syscall"

// A refusal costs only speed, so it is not an error.
func adviseHugePages(region []byte) { _ = syscall.Madvise(region, syscall.MADV_HUGEPAGE) }
