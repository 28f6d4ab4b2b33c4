package delivery

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/view"
	"github.com/convene/convene/persistence"
)

// clockSkew is how far a platform's clock may be behind ours.
const clockSkew = 5 * time.Minute

// part is one post of a letter.
type part struct {
	chat.Message
	plain bool // it has been simplified already
}

// layout splits a letter into parts, the same way each time, so that a
// delivery can resume.
func (l *lane) layout(ctx context.Context, p *parcel) ([]part, error) {
	if p.letter.Panel != "" {
		panel, err := l.panel(ctx, p)
		return []part{panel}, err
	}
	parts := l.split(*p.letter.Message, false)
	for _, i := range p.sent.Plain {
		parts = slices.Replace(parts, i, i+1, l.split(l.View.Plain(parts[i].Message), true)...)
	}
	if last := &parts[len(parts)-1]; p.controls != nil {
		last.Message = p.controls.On(last.Message)
	}
	return parts, nil
}

func (l *lane) split(message chat.Message, plain bool) []part {
	var parts []part
	for _, piece := range l.platform.Split(message) {
		parts = append(parts, part{Message: piece, plain: plain})
	}
	if len(parts) == 0 {
		return []part{{Message: message, plain: plain}}
	}
	return parts
}

// panel draws a run as it now stands, in one part.
func (l *lane) panel(ctx context.Context, p *parcel) (part, error) {
	read := l.Store.Read(ctx)
	run, err := read.Run(p.letter.Panel)
	if err != nil {
		return part{}, err
	}
	records := read.Records(run.ID)
	whole, plain := l.View.Panel(view.Scene{Run: run, Records: records, Now: time.Now()}), len(p.sent.Plain) > 0
	if plain {
		whole = l.View.Plain(whole)
	}
	first := l.split(whole, plain)[0]
	first.Footer, first.Buttons, first.Menu = whole.Footer, whole.Buttons, whole.Menu
	return first, records.Err()
}

func (l *lane) postOf(p *parcel, message chat.Message) chat.Post {
	key := digest(fmt.Sprint(l.thread.ID, p.ID, p.CreatedAt.UnixNano(), p.sent.Parts, p.sent.Round))
	return chat.Post{Place: Place(l.thread), Message: message, Key: key, ThreadName: l.thread.Name, For: p.letter.For, Private: p.letter.Private}
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

func digestOf(message chat.Message) string {
	message.Notify, message.Files = nil, nil
	text, _ := json.Marshal(message) // it holds only strings and numbers
	return digest(string(text))
}

// post sends the parts of a letter that have not been sent.
func (l *lane) post(ctx context.Context, p *parcel) error {
	if p.letter.Message == nil && p.letter.Panel == "" {
		l.discard(ctx, p.letter.Draft)
		return l.commit(ctx, func(tx *persistence.Tx) error { return tx.Sent(p.Item) })
	}
	// A post that may have been made already was made before these revisions.
	// It is looked for as it was then, and stays due for an edit.
	if l.unsure {
		p.controls, p.Version, p.doubted = nil, 0, true
	}
	parts, err := l.layout(ctx, p)
	for err == nil && !p.posted() {
		next := parts[min(p.sent.Parts, len(parts)-1)]
		receipt, failure := l.postPart(ctx, p, next.Message)
		if failure != nil {
			return l.postFailed(ctx, p, next, failure)
		}
		delete(l.setbacks, p.ID)
		err = l.record(ctx, p, next.Message, receipt, p.sent.Parts+1 >= len(parts))
	}
	return err
}

func (l *lane) postPart(ctx context.Context, p *parcel, message chat.Message) (chat.Receipt, error) {
	post := l.postOf(p, message)
	if l.unsure && !post.Private {
		// An earlier message with the same words must not be taken for this one.
		after, err := l.Store.Read(ctx).LastPost(l.thread.ID)
		if err != nil {
			return chat.Receipt{}, &chat.Error{Failure: chat.Unavailable, Err: err}
		}
		if earliest := p.CreatedAt.Add(-clockSkew); earliest.After(after) {
			after = earliest
		}
		receipt, found, err := l.platform.Find(ctx, post, after)
		// Where we may not look, a message shown twice is better than none.
		if found || err != nil && chat.FailureOf(err) != chat.Forbidden && chat.FailureOf(err) != chat.Gone {
			l.unsure = !found
			return receipt, err
		}
	}
	receipt, err := l.deliver(ctx, p, post)
	// The doubt outlasts other failures: a look can miss what an earlier attempt posted.
	l.unsure = err != nil && (l.unsure || chat.FailureOf(err) == chat.Unclear)
	return receipt, err
}

// deliver completes a preview if the letter has one, and otherwise posts.
func (l *lane) deliver(ctx context.Context, p *parcel, post chat.Post) (chat.Receipt, error) {
	streamer, streams := l.platform.(chat.Streamer)
	if draft := p.letter.Draft; streams && draft.ID != "" && p.sent.Parts == 0 {
		receipt, err := streamer.Finish(ctx, post, draft)
		if err == nil || passing(err) {
			return receipt, err
		}
		if chat.FailureOf(err) != chat.Gone {
			l.discard(ctx, draft)
		}
	}
	return l.platform.Post(ctx, post)
}

func (l *lane) discard(ctx context.Context, draft chat.Draft) {
	if streamer, streams := l.platform.(chat.Streamer); streams {
		if err := streamer.Discard(ctx, Place(l.thread), draft); err != nil {
			l.Log.Warn("a preview could not be removed", "thread", l.thread.ID, "error", err)
		}
	}
}

// record saves that one more part has been posted.
func (l *lane) record(ctx context.Context, p *parcel, message chat.Message, receipt chat.Receipt, last bool) error {
	first, heads := p.sent.Parts == 0, last && l.thread.Headless && receipt.ID != ""
	p.sent.Parts++
	if p.sent.Last, p.sent.Shown = receipt.ID, digestOf(message); p.doubted {
		p.sent.Shown = ""
	}
	if last {
		if p.PostedAt = receipt.At; receipt.At.IsZero() {
			p.PostedAt = time.Now()
		}
	}
	if heads {
		l.thread.Head, l.thread.Headless = string(receipt.ID), false
	}
	return l.commit(ctx, func(tx *persistence.Tx) error {
		if receipt.ID != "" {
			if err := tx.NotePost(l.thread.ID, receipt.At); err != nil {
				return err
			}
		}
		if heads {
			if err := tx.SetHead(l.thread.ID, l.thread.Head); err != nil {
				return err
			}
		}
		if first && p.letter.Answer && receipt.ID != "" {
			if err := tx.LinkAnswer(p.ID, string(receipt.ID)); err != nil {
				return err
			}
		}
		if receipt.NoPersona {
			if err := l.SayOnce(tx, l.thread, "notice.no_persona"); err != nil {
				return err
			}
		}
		if last {
			return tx.Sent(p.sealed())
		}
		return tx.SaveProgress(p.sealed())
	})
}

// SayOnce posts a notice, unless the thread's workspace has had it before.
func (c *Courier) SayOnce(tx *persistence.Tx, thread persistence.Thread, notice string) error {
	first, err := tx.FirstEver(notice + " " + thread.Room.Platform + " " + thread.Room.Workspace)
	if first {
		_, err = Post(tx, thread.ID, Letter{Message: new(view.Text(c.View.Say(notice))), Notice: true})
	}
	return err
}

// edit brings a posted card up to date. Only its last part ever changes.
func (l *lane) edit(ctx context.Context, p *parcel) error {
	parts, err := l.layout(ctx, p)
	if err != nil {
		return err
	}
	last := parts[len(parts)-1]
	if shown := digestOf(last.Message); p.sent.Last != "" && (shown != p.sent.Shown || p.letter.Panel == "") {
		if p.letter.Panel == "" {
			l.allowance(l.thread.Room).Reserve() // a card goes at once, and panels wait the longer
		}
		if setback := l.setbacks[p.ID]; setback != nil && setback.refused {
			last.Message = l.View.Plain(last.Message)
		}
		post := l.postOf(p, last.Message)
		if string(p.sent.Last) == l.thread.Head {
			post.Place.Thread = ""
		}
		if failure := l.platform.Edit(ctx, post, p.sent.Last); failure != nil {
			return l.editFailed(ctx, p, last, failure)
		}
		p.sent.Shown = shown
	}
	delete(l.setbacks, p.ID)
	return l.commit(ctx, func(tx *persistence.Tx) error { return tx.Sent(p.sealed()) })
}
