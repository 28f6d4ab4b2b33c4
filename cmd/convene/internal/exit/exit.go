// Package exit has the codes that the program ends with. Scripts depend on
// them, so docs/command-line.md lists them and none may change.
package exit

import (
	"context"
	"errors"
	"fmt"
)

// Code is an exit code other than success.
type Code int

// The codes.
const (
	Failed      Code = 1
	Usage       Code = 2
	Waiting     Code = 3 // for a person
	Ended       Code = 4 // rejected or stopped
	NoConsensus Code = 5
	Interrupted Code = 130
)

type coded struct {
	error
	code Code
}

func (c coded) Unwrap() error { return c.error }

// Errorf returns an error that ends the program with this code.
func (c Code) Errorf(format string, args ...any) error { return coded{fmt.Errorf(format, args...), c} }

// Explain returns the code and the last words for a command's error. ctx is
// the one that a signal ends.
func Explain(ctx context.Context, err error) (Code, string) {
	if c, ok := errors.AsType[coded](err); ok {
		return c.code, err.Error()
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return Interrupted, "interrupted"
	}
	return Failed, err.Error()
}
