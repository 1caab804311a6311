package memory

import "sync"

var watchers sync.Map // from a limit to the func() that hears of its refusals

// Watch returns a limit of at most so many bytes that no other watcher has, and
// calls refused whenever Check turns work away under it, until stop is called.
// So a caller learns that a limit mattered even where work quietly took a cheaper route.
func Watch(bytes int64, refused func()) (limit int64, stop func()) {
	for limit = bytes; ; limit-- {
		if _, taken := watchers.LoadOrStore(limit, refused); !taken {
			return limit, func() { watchers.Delete(limit) }
		}
	}
}

func tellWatcher(limit int64) {
	if refused, ok := watchers.Load(limit); ok {
		refused.(func())()
	}
}
