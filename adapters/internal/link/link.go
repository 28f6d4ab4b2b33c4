// Package link holds what the adapters share in keeping up a connection to a platform.
package link

import (
	"errors"
	"sync/atomic"
)

var errNotYet = errors.New("not connected yet")

// ErrStopped is why a connection is down once it is no longer wanted.
var ErrStopped = errors.New("the connection was closed")

// State says whether a connection is up. The zero value is not up yet.
type State struct{ trouble atomic.Pointer[error] }

// Set records why the connection is down, or with nil that it is up.
func (s *State) Set(trouble error) { s.trouble.Store(&trouble) }

// Err is nil while the connection is up.
func (s *State) Err() error {
	if trouble := s.trouble.Load(); trouble != nil {
		return *trouble
	}
	return errNotYet
}
