package slack

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/slack-go/slack/socketmode"
)

// ackAfter is how long an acknowledgement waits for the handler. The rest of
// Slack's three seconds is left for the network.
const ackAfter = 1500 * time.Millisecond

// envelope is one delivery from Slack. It is acknowledged when its work is
// done or after ackAfter, whichever comes first.
type envelope struct {
	id       string
	payload  json.RawMessage
	arrived  time.Time
	deadline *time.Timer
	send     func()
	log      *slog.Logger
}

func (s *session) open(ctx context.Context, request *socketmode.Request) *envelope {
	send := func() {
		ctx, cancel := context.WithTimeout(ctx, ackAfter)
		defer cancel()
		if err := s.socket.AckCtx(ctx, request.EnvelopeID, nil); err != nil {
			s.log.Warn("an acknowledgement was lost", "error", err)
		}
	}
	return &envelope{
		id:       request.EnvelopeID,
		payload:  request.Payload,
		arrived:  time.Now(),
		deadline: time.AfterFunc(ackAfter, send),
		send:     send,
		log:      s.log,
	}
}

func (e *envelope) ack() {
	if e.deadline.Stop() {
		e.send()
	}
}

// withhold makes Slack send an event again, unless it is too late for that.
func (e *envelope) withhold() { e.deadline.Stop() }

// decode acknowledges a payload that it cannot read, as a second copy would be no better.
func decode[T any](e *envelope) (payload T, ok bool) {
	if err := forgivingTypes(json.Unmarshal(e.payload, &payload)); err != nil {
		e.log.Warn("a payload was unreadable", "error", err)
		e.ack()
		return payload, false
	}
	return payload, true
}
