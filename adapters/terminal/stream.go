package terminal

import (
	"cmp"
	"context"
	"strings"

	"github.com/convene/convene/bot/chat"
)

// Stream prints each paragraph, list or table once it is complete, since what
// follows can still change how an unfinished one looks.
func (p *Platform) Stream(_ context.Context, post chat.Post, draft chat.Draft) (chat.Draft, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	draft.ID = cmp.Or(draft.ID, chat.MessageID(p.newID()))
	shown, lines := p.drafts[draft.ID], p.settledLines(post.Message.Text)
	if len(lines) <= len(shown) || !startsWith(lines, shown) {
		return draft, nil
	}
	if err := p.printRest(draft.ID, p.paint.heading(post.Message), shown, lines); err != nil {
		return draft, err
	}
	p.drafts[draft.ID] = lines
	return draft, nil
}

// settledLines returns the lines that more text will not change: those before
// the last blank line, but for the fence after code that may go on. A deeply
// indented line would continue any such code, so adding one shows it up.
func (p *Platform) settledLines(text string) []string {
	text = text[:max(0, strings.LastIndex(text, "\n\n"))]
	lines := p.paint.markdown(text)
	longer := p.paint.markdown(text + "\n\n" + strings.Repeat(" ", 32) + "more")
	n := 0
	for n < min(len(lines), len(longer)) && lines[n] == longer[n] {
		n++
	}
	return lines[:n]
}

// Finish prints the rest of the post.
func (p *Platform) Finish(_ context.Context, post chat.Post, draft chat.Draft) (chat.Receipt, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	receipt, err := p.post(post, cmp.Or(draft.ID, chat.MessageID(p.newID())), p.drafts[draft.ID])
	if err == nil {
		delete(p.drafts, draft.ID)
	}
	return receipt, err
}

// Discard says that a preview stops here, as it cannot be removed.
func (p *Platform) Discard(_ context.Context, _ chat.Place, draft chat.Draft) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, shown := p.drafts[draft.ID]; !shown {
		return nil
	}
	delete(p.drafts, draft.ID)
	return p.print("", []string{p.paint.label(dim, p.words.unfinished)})
}
