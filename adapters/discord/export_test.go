package discord

import "time"

// SetOpenTimeout shortens the wait for a session. Call it before Run.
func (p *Platform) SetOpenTimeout(d time.Duration) { p.gateway.openTimeout = d }

// SetSilence shortens the wait before a socket counts as dead. Call it before Run.
func (p *Platform) SetSilence(d time.Duration) { p.gateway.silence = d }
