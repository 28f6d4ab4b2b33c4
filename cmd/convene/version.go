package main

import (
	"cmp"
	"runtime/debug"
)

// version is set by go build -ldflags "-X main.version=1.2.3".
var version string

// buildVersion falls back on Go's record of the tag or commit that was built.
func buildVersion() string {
	var recorded string
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return cmp.Or(version, recorded, "(devel)")
}
