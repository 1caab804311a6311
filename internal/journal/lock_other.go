//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package journal

import "os"

// Here each process needs its own file.
func lock(*os.File) (unlock func()) { return func() {} }
