package slack

import "time"

// SetSilence shortens the wait before a socket counts as dead. Call it before Run.
func (p *Platform) SetSilence(d time.Duration) { p.silence = d }
