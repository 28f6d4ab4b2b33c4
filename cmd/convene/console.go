package main

import (
	"log/slog"
	"net/http"

	"github.com/convene/convene/adapters/api"
	"github.com/convene/convene/adapters/console"
	"github.com/convene/convene/adapters/webchat"
	"github.com/convene/convene/bot"
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/persistence"
)

// webConsole is in two parts, since the bot needs its platform and its pages need the bot.
type webConsole struct {
	platforms []chat.Platform
	handler   func(*bot.Bot, *api.Guard) http.Handler
}

func (a *app) console(store *persistence.Store, log *slog.Logger) webConsole {
	people := map[string]chat.Mention{bot.Operator().Name: {User: bot.Operator().IDs[0]}}
	for _, token := range a.config.Tokens {
		if len(token.IDs) > 0 {
			people[token.Name] = chat.Mention{User: chat.UserID(token.IDs[0])}
		}
	}
	web := webchat.New(webchat.Options{Storage: store.WebChat(), Mentions: people})
	return webConsole{platforms: []chat.Platform{web}, handler: func(b *bot.Bot, guard *api.Guard) http.Handler {
		return console.New(console.Options{Bot: b, Chat: web, Guard: guard, Log: log, Language: a.config.Language})
	}}
}
