package discord

import (
	"context"
	"net/http"
	"strings"

	"github.com/convene/convene/adapters/internal/download"
	"github.com/convene/convene/bot/chat"
)

// on refers to an attachment by its message, since its address expires.
func (a attachment) on(m message) chat.Attachment {
	return chat.Attachment{Name: a.Filename, MediaType: a.MediaType, Size: a.Size, Ref: m.ChannelID + "/" + m.ID + "/" + a.ID.String()}
}

// Download implements [chat.Downloader].
func (p *Platform) Download(ctx context.Context, attachment chat.Attachment, limit int64) ([]byte, error) {
	if attachment.Size > limit {
		return nil, chat.ErrTooLarge
	}
	address, err := p.freshAddress(ctx, attachment.Ref)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, failure(chat.Forbidden, "download a file: Discord gave a malformed address")
	}
	data, _, err := download.Source{
		Origins:   []string{"https://cdn.discordapp.com", "https://media.discordapp.net", download.Origin(p.api.base)},
		Transport: p.api.transport,
	}.Get(request, limit)
	return data, err
}

func (p *Platform) freshAddress(ctx context.Context, ref string) (string, error) {
	channelID, rest, _ := strings.Cut(ref, "/")
	messageID, attachmentID, ok := strings.Cut(rest, "/")
	if !ok {
		return "", failure(chat.Forbidden, "download a file: it is not one of Discord's")
	}
	var m message
	if err := p.api.get(ctx, "find an attached file", &m, "channels", channelID, "messages", messageID); err != nil {
		return "", err
	}
	for _, b := range m.bodies() {
		for _, a := range b.Attachments {
			if a.ID.String() == attachmentID {
				return a.URL, nil
			}
		}
	}
	return "", failure(chat.Gone, "download a file: it was removed from its message")
}
