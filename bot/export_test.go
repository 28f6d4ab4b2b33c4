package bot

import "time"

// WithBeat shortens the pauses after failures.
func (o Options) WithBeat(beat time.Duration) Options {
	o.beat = beat
	return o
}
