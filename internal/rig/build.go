// Package rig builds Convene, and starts, watches and ends processes of it, for
// the benchmark and for tests of faults.
package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Root finds the module's folder from the working directory.
func Root(ctx context.Context) (string, error) {
	out, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module, which must hold the working directory: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// Build compiles Convene into dir and returns the program's path. If
// CONVENE_BIN names a built program, it returns that instead.
func Build(ctx context.Context, dir string) (string, error) {
	if built := os.Getenv("CONVENE_BIN"); built != "" {
		return filepath.Abs(built)
	}
	root, err := Root(ctx)
	if err != nil {
		return "", err
	}
	program, err := filepath.Abs(filepath.Join(dir, "convene"))
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if out, err := exec.CommandContext(ctx, "go", "build", "-C", root, "-o", program, "./cmd/convene").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building Convene: %w\n%s", err, out)
	}
	return program, nil
}
