package terminal

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/convene/convene/bot/chat"
)

// Post prints a message and saves its files.
func (p *Platform) Post(_ context.Context, post chat.Post) (chat.Receipt, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.post(post, chat.MessageID(p.newID()), nil)
}

// post prints a message once for each key, less the lines that a preview has shown.
func (p *Platform) post(post chat.Post, id chat.MessageID, previewed []string) (chat.Receipt, error) {
	if receipt, ok := p.posted[post.Key]; ok {
		return receipt, nil
	}
	c := p.paint.card(post.Message, p.choices.offer(id, post.Message, post.Private))
	if err := p.printRest(id, c.heading, previewed, c.body(p.saveFiles(post.Message.Files))); err != nil {
		p.choices.withdraw(id)
		return chat.Receipt{}, err
	}
	if post.Message.Tone == chat.Attention && len(post.Message.Buttons) > 0 {
		p.asking = id
	}
	if post.Message.Title != "" {
		p.cards[id] = c
	}
	receipt := chat.Receipt{ID: id, At: time.Now()}
	if post.Key != "" {
		p.posted[post.Key] = receipt
	}
	return receipt, nil
}

// Find knows only this process's posts. What an earlier one printed may no
// longer be on the screen, so it is better printed again.
func (p *Platform) Find(_ context.Context, post chat.Post, _ time.Time) (chat.Receipt, bool, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	receipt, found := p.posted[post.Key]
	return receipt, found, nil
}

// Edit prints what has changed in a card, or all of one that this process has
// not printed.
func (p *Platform) Edit(_ context.Context, post chat.Post, id chat.MessageID) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.paint.card(post.Message, p.choices.offer(id, post.Message, false))
	lines := append([]string{"", c.heading}, c.body(nil)...)
	if old, ok := p.cards[id]; ok {
		if post.Message.Tone == chat.Attention && p.asking != "" && p.asking == p.last && p.asking != id {
			return nil // a question stays beside the prompt; the next edit prints what this one would have
		}
		lines = c.changesSince(old, p.words)
		if c.heading != old.heading || len(lines) > 0 && p.last != id {
			lines = slices.Insert(lines, 0, "", p.paint.label(dim, "↻ "+post.Message.Title))
		}
	}
	if err := p.print(id, lines); err != nil {
		return err
	}
	p.cards[id] = c
	return nil
}

// printRest prints what lines has beyond those shown. Printed text cannot be
// taken back, so if that has changed the message starts over.
func (p *Platform) printRest(id chat.MessageID, heading string, shown, lines []string) error {
	switch {
	case len(shown) == 0:
	case !startsWith(lines, shown):
		heading += " " + p.paint.label(dim, p.words.revised)
	case p.last == id || len(lines) == len(shown):
		return p.print(id, lines[len(shown):])
	default:
		heading += " " + p.paint.label(dim, p.words.continued)
		if lines = lines[len(shown):]; lines[0] == "" {
			lines = lines[1:]
		}
	}
	return p.print(id, append([]string{"", heading}, lines...))
}

func startsWith(lines, prefix []string) bool {
	return len(lines) >= len(prefix) && slices.Equal(lines[:len(prefix)], prefix)
}

// print writes whole lines in one go, on behalf of a message or of nobody.
func (p *Platform) print(id chat.MessageID, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	if _, err := io.WriteString(p.out, strings.Join(lines, "\n")+"\n"); err != nil {
		return &chat.Error{Failure: chat.Unavailable, Err: fmt.Errorf("writing to the terminal: %w", err)}
	}
	p.last = id
	return nil
}

// say prints lines of the adapter's own.
func (p *Platform) say(lines ...string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.print("", lines)
}
