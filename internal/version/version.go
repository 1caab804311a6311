// Package version tells which build of the module is running.
package version

import "runtime/debug"

const module = "github.com/gossipcalc/gossipcalc"

// String returns the release or commit that the Go tool stamped on the module,
// whether it is the program or one of its libraries, and "devel" if there is none.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}
