//go:build linux || darwin || freebsd || netbsd || openbsd

package journal

import (
	"os"
	"syscall"
)

// lock keeps other processes out. Some network file systems have no locks, and there each process needs its own file.
func lock(file *os.File) (unlock func()) {
	for syscall.Flock(int(file.Fd()), syscall.LOCK_EX) == syscall.EINTR {
	}
	return func() { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }
}
