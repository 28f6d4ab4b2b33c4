package discord

import (
	"context"
	"fmt"
	"hash/crc32"
	"net/http"
	"strings"
	"time"

	"github.com/convene/convene/bot/chat"
)

// cursor ends a preview. It tells a reader, and Find, that more is to come.
const cursor = "▍"

// A Draft's Shown holds the id of the webhook that wrote it (empty for the
// bot), a colon, and a checksum of what it shows.
func draftOf(m message, content payload) chat.Draft {
	return chat.Draft{ID: chat.MessageID(m.ID), Shown: m.WebhookID + ":" + checksum(content)}
}

func checksum(content payload) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(content.Content)))
}

// authorOf returns the webhook that wrote a draft, or nil if the bot did.
func (p *Platform) authorOf(ctx context.Context, place chat.Place, draft chat.Draft) (*webhook, error) {
	if err := p.dir.await(ctx); err != nil {
		return nil, err
	}
	id, _, noted := strings.Cut(draft.Shown, ":")
	if !noted { // of an interrupted turn's draft, only the id is kept
		var m message
		if err := p.api.get(ctx, "read a preview", &m, "channels", channelOf(place), "messages", string(draft.ID)); err != nil {
			return nil, err
		}
		id = m.WebhookID
	}
	if id == "" {
		return nil, nil
	}
	return p.webhooks.withID(ctx, place.Channel, id)
}

// Stream implements [chat.Streamer] by editing one message.
func (p *Platform) Stream(ctx context.Context, post chat.Post, draft chat.Draft) (chat.Draft, error) {
	post.Message = split(chat.Message{As: post.Message.As, Text: post.Message.Text})[0]
	content := render(post.Message)
	if content.empty() {
		return draft, nil
	}
	if strings.HasSuffix(content.Content, "```") {
		content.Content += "\n" + cursor
	} else {
		content.Content += " " + cursor
	}
	switch {
	case draft.ID == "":
		return p.startDraft(ctx, post, content)
	case strings.HasSuffix(draft.Shown, ":"+checksum(content)):
		return draft, nil
	}
	edited, err := p.rewriteDraft(ctx, post, draft, content)
	if err != nil {
		return draft, err
	}
	return draftOf(edited, content), nil
}

func (p *Platform) startDraft(ctx context.Context, post chat.Post, content payload) (chat.Draft, error) {
	post.Key = "" // the nonce is kept for the real post, in case this draft is discarded
	const clockSkew = time.Minute
	began := time.Now().Add(-clockSkew)
	sent, err := p.send(ctx, post, content)
	if err == nil {
		return draftOf(sent, content), nil
	}
	// If it arrived after all, nobody else would know to finish or remove it.
	if chat.FailureOf(err) == chat.Unclear {
		if sent, _ := p.search(ctx, post, content, began); sent != nil {
			return draftOf(*sent, content), nil
		}
	}
	return chat.Draft{}, err
}

func (p *Platform) rewriteDraft(ctx context.Context, post chat.Post, draft chat.Draft, content payload) (message, error) {
	hook, err := p.authorOf(ctx, post.Place, draft)
	if err != nil {
		return message{}, err
	}
	return p.rewrite(ctx, post, hook, draft.ID, content)
}

// Finish implements [chat.Streamer]. A post that notifies someone, or is a
// card, cannot be made by an edit, so its draft is removed as [chat.Gone].
func (p *Platform) Finish(ctx context.Context, post chat.Post, draft chat.Draft) (chat.Receipt, error) {
	content := render(post.Message)
	err := failure(chat.Gone, "the preview on Discord cannot become this message")
	if draft.ID != "" && len(content.AllowedMentions.Users)+len(content.Embeds) == 0 && !content.empty() {
		var finished message
		if finished, err = p.rewriteDraft(ctx, post, draft, content); err == nil {
			return receiptFor(post, finished), nil
		}
	}
	if chat.FailureOf(err) == chat.Gone {
		if err := p.Discard(ctx, post.Place, draft); err != nil {
			return chat.Receipt{}, err
		}
	}
	return chat.Receipt{}, err
}

// Discard implements [chat.Streamer]. A draft whose webhook has been deleted
// stays, as the bot has no right to remove it.
func (p *Platform) Discard(ctx context.Context, place chat.Place, draft chat.Draft) error {
	if draft.ID == "" {
		return nil
	}
	hook, err := p.authorOf(ctx, place, draft)
	if err == nil {
		r := messageRequest("delete a preview", http.MethodDelete, place, hook, draft.ID)
		r.repeatable = true
		err = p.inOpenThread(ctx, place, func() error { return p.api.do(ctx, r, nil) })
	}
	if p.webhooks.retire(place.Channel, hook, err) || chat.FailureOf(err) == chat.Gone || hasCode(err, unknownChannel) {
		return nil
	}
	return err
}
