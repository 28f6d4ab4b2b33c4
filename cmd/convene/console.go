package main

import (
	"log/slog"
	"net/http"

	"github.com/convene/convene/adapters/api"
	"github.com/convene/convene/bot"
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/persistence"
)

type webConsole struct {
	platforms []chat.Platform
	handler   func(*bot.Bot, *api.Guard) (http.Handler, error)
}

func (*app) console(*persistence.Store, *slog.Logger) (webConsole, error) {
	return webConsole{handler: func(*bot.Bot, *api.Guard) (http.Handler, error) { return http.NotFoundHandler(), nil }}, nil
}
