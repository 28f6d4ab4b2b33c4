package slack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/convene/convene/adapters/internal/download"
	"github.com/convene/convene/bot/chat"
)

const fileHost = "https://files.slack.com"

var (
	errNotHeld = &chat.Error{Failure: chat.Forbidden, Err: errors.New("slack: download a file: Slack does not offer its content; upload the file itself")}
	errSignIn  = &chat.Error{Failure: chat.Forbidden, Err: errors.New("slack: download a file: Slack refused; add the scope files:read and reinstall the app")}
)

// sharedFile is a file on a message.
type sharedFile struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	MediaType string `json:"mimetype"`
	Size      int64  `json:"size"`
	URL       string `json:"url_private"`
	External  bool   `json:"is_external"` // the URL is whatever the sharer chose
}

func (f sharedFile) attachment() chat.Attachment {
	a := chat.Attachment{Name: cmp.Or(f.Name, f.ID), MediaType: f.MediaType, Size: f.Size}
	if !f.External {
		a.Ref = f.URL
	}
	return a
}

// Download implements [chat.Downloader].
func (p *Platform) Download(ctx context.Context, attachment chat.Attachment, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, attachment.Ref, nil)
	switch {
	case err != nil || attachment.Ref == "":
		return nil, errNotHeld
	case attachment.Size > limit:
		return nil, chat.ErrTooLarge
	case p.web.lacks("files:read"):
		return nil, errSignIn
	}
	request.Header.Set("Authorization", "Bearer "+p.web.token)
	api, _ := url.Parse(p.web.base) // New has checked it
	data, contentType, err := download.Source{Origins: []string{fileHost, download.Origin(api)}}.Get(request, limit)
	// A refusal can be a sign-in page under status 200.
	if err == nil && strings.HasPrefix(contentType, "text/html") && int64(len(data)) != attachment.Size {
		return nil, errSignIn
	}
	return data, err
}
