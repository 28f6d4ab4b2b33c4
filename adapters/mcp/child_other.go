//go:build !linux

package mcp

import "os/exec"

// tether has nothing to set here. If Convene crashes, the child sees its input
// end, which the protocol defines as the signal to exit.
func tether(*exec.Cmd) {}

func killFamily(child *exec.Cmd) {
	if child.Process != nil {
		_ = child.Process.Kill() // usually it has ended
	}
}
