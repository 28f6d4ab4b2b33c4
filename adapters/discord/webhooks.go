package discord

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/convene/convene/bot/chat"
)

const (
	webhookName = "Convene"
	deniedTTL   = time.Minute // before asking again for a permission that was missing
)

// webhooks keeps the one webhook in each channel through which all agents speak.
type webhooks struct {
	api     *client
	dir     *directory
	loading singleflight.Group // or agents who start together would each make one

	mu        sync.Mutex
	byChannel map[string]webhookEntry
}

type webhookEntry struct {
	hook *webhook // nil if the bot may not have one
	at   time.Time
}

func newWebhooks(api *client, dir *directory) *webhooks {
	return &webhooks{api: api, dir: dir, byChannel: map[string]webhookEntry{}}
}

// in returns a channel's webhook, or nil if the bot may not have one there.
func (w *webhooks) in(ctx context.Context, channelID string) (*webhook, error) {
	hook, err, _ := w.loading.Do(channelID, func() (any, error) {
		w.mu.Lock()
		known := w.byChannel[channelID]
		w.mu.Unlock()
		if known.hook != nil || time.Since(known.at) < deniedTTL {
			return known.hook, nil
		}
		hook, err := w.findOrCreate(ctx, channelID)
		if passing(err) {
			return hook, err
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.byChannel[channelID] = webhookEntry{hook, time.Now()}
		return hook, nil
	})
	return hook.(*webhook), err
}

func (w *webhooks) findOrCreate(ctx context.Context, channelID string) (*webhook, error) {
	path := []string{"channels", channelID, "webhooks"}
	var existing []webhook
	if err := w.api.get(ctx, "list webhooks", &existing, path...); err != nil {
		return nil, err
	}
	for _, hook := range existing {
		if hook.ApplicationID == w.dir.identity().application && hook.Token != "" {
			return &hook, nil
		}
	}
	var made *webhook
	err := w.api.do(ctx, request{
		activity:   "create a webhook",
		method:     http.MethodPost,
		path:       path,
		body:       map[string]string{"name": webhookName},
		repeatable: true, // the list is read first
	}, &made)
	return made, err
}

// withID returns the channel's webhook that wrote an earlier message. It fails
// as [chat.Gone] if that is out of reach, since nothing else can change the message.
func (w *webhooks) withID(ctx context.Context, channelID, id string) (*webhook, error) {
	hook, err := w.in(ctx, channelID)
	if err == nil && (hook == nil || hook.ID != id) {
		return nil, errWebhookGone
	}
	return hook, err
}

var errWebhookGone = failure(chat.Gone, "the Discord webhook that wrote the message is gone")

// retire forgets a webhook if err shows that it was deleted or its token
// changed. Discord restricts callers who keep using one.
func (w *webhooks) retire(channelID string, hook *webhook, err error) bool {
	if hook == nil || !hasCode(err, unknownWebhook, badWebhookToken) {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byChannel[channelID].hook == hook {
		delete(w.byChannel, channelID)
	}
	return true
}
