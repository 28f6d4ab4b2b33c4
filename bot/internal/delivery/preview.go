package delivery

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// Preview shows an answer while it is being written. It is best effort: the
// outbox completes it, or posts the answer whole.
type Preview struct {
	mu   sync.Mutex
	text string

	draft   chat.Draft // belongs to the goroutine until it has ended
	closing chan struct{}
	running sync.WaitGroup
}

// Preview starts a turn's preview, which takes over any that its claim was
// showing before. If the turn is not live, that is all it does.
func (c *Courier) Preview(ctx context.Context, claim persistence.Claim, run *collab.Run, turn collab.Turn) *Preview {
	p := &Preview{closing: make(chan struct{})}
	if len(claim.Note) > 0 && json.Unmarshal(claim.Note, &p.draft.ID) != nil {
		c.Log.Warn("a preview's note cannot be read", "run", run.ID)
	}
	platform := c.Platforms[run.Room.Platform]
	// Nobody knows what an earlier attempt's preview says, so it is only replaced.
	if streamer, streams := platform.(chat.Streamer); streams && turn.Live && p.draft.ID == "" {
		post := chat.Post{Message: chat.Message{As: c.View.Team.Persona(turn.Agent)}, For: chat.UserID(run.Owner.ID)}
		s := stream{Courier: c, Preview: p, claim: claim, streamer: streamer, post: post}
		p.running.Go(func() { s.run(ctx, max(platform.Traits().StreamEvery, c.Beat/10)) })
	}
	return p
}

// Show notes the text so far. It does not block.
func (p *Preview) Show(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = text
}

func (p *Preview) latest() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.text
}

// Close stops the preview, and returns the draft that a [Letter] must complete
// or discard. Its ID is empty if nothing was shown.
func (p *Preview) Close() chat.Draft {
	close(p.closing)
	p.running.Wait()
	return p.draft
}

type stream struct {
	*Courier
	*Preview
	claim    persistence.Claim
	streamer chat.Streamer
	post     chat.Post
}

func (s *stream) run(ctx context.Context, pace time.Duration) {
	for pause := s.Beat; ; pause = pace {
		select {
		case <-time.After(pause):
		case <-s.closing:
			return
		}
		text := s.latest()
		if text == s.post.Message.Text || strings.TrimSpace(text) == "" || s.draft.ID == "" && !s.mayStart(ctx) {
			continue
		}
		s.post.Message.Text = text
		if err := s.update(ctx); err != nil {
			s.Log.Debug("a preview stopped", "thread", s.claim.Thread, "error", err)
			return
		}
	}
}

// mayStart is false while a new message would get ahead of one in the outbox.
func (s *stream) mayStart(ctx context.Context) bool {
	read := s.Store.Read(ctx)
	due, err := read.Due(s.claim.Thread)
	if err != nil || slices.ContainsFunc(due, func(item persistence.Item) bool { return item.PostedAt.IsZero() }) {
		return false
	}
	thread, err := read.Thread(s.claim.Thread)
	s.post.Place, s.post.ThreadName = Place(thread), thread.Name
	s.post.Key = digest(string(s.claim.Run) + time.Now().String())
	return err == nil && !thread.Headless
}

func (s *stream) update(ctx context.Context) error {
	// A call that is cut short could leave a message that nobody knows of.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	before := s.draft.ID
	draft, failure := s.streamer.Stream(ctx, s.post, s.draft)
	if s.draft = draft; draft.ID == before {
		return failure
	}
	note, _ := json.Marshal(draft.ID) // it is a string
	if err := s.Store.Update(ctx, func(tx *persistence.Tx) error { return tx.Annotate(s.claim, note) }); err != nil {
		return err
	}
	return failure
}
