package slack_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/convene/convene/adapters/slack"
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/internal/chattest"
	"github.com/convene/convene/internal/fakeslack"
)

func TestNewNamesTheFix(t *testing.T) {
	const bot, app = "xoxb-secret", "xapp-secret"
	for name, c := range map[string]struct {
		opts slack.Options
		want string
	}{
		"swapped":       {slack.Options{BotToken: app, AppToken: bot}, "swapped"},
		"no bot token":  {slack.Options{AppToken: app}, "missing: set slack.bot_token (SLACK_BOT_TOKEN)"},
		"no app token":  {slack.Options{BotToken: bot}, "missing: set slack.app_token (SLACK_APP_TOKEN)"},
		"a user token":  {slack.Options{BotToken: "xoxp-secret", AppToken: app}, "malformed: set slack.bot_token"},
		"quotes":        {slack.Options{BotToken: bot, AppToken: `"` + app + `"`}, "malformed: set slack.app_token"},
		"a bad address": {slack.Options{BotToken: bot, AppToken: app, APIURL: "user:secret@example"}, "slack.api_url"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := slack.New(c.opts)
			if err == nil {
				t.Fatal("no error")
			}
			contains(t, err.Error(), c.want)
			equal(t, "a secret or a second line", strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "\n"), false)
		})
	}
}

func TestRunEndsWithTheFix(t *testing.T) {
	for name, c := range map[string]struct {
		adjust func(*slack.Options)
		socket string // the code with which a connection is refused
		want   []string
	}{
		"a wrong bot token": {adjust: func(o *slack.Options) { o.BotToken = "xoxb-wrong" }, want: []string{"invalid_auth", "SLACK_BOT_TOKEN"}},
		"a wrong app token": {adjust: func(o *slack.Options) { o.AppToken = "xapp-wrong" }, want: []string{"invalid_auth", "SLACK_APP_TOKEN"}},
		"a wrong address":   {adjust: func(o *slack.Options) { o.APIURL += "v2" }, want: []string{"404", "slack.api_url"}},
		// slack-go would try this one for ever.
		"an app token without its scope": {adjust: func(*slack.Options) {}, socket: "missing_scope", want: []string{"connections:write"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.adjust)
			if c.socket != "" {
				r.server.AnswerNext("apps.connections.open", refusal(c.socket))
			}
			err := r.platform.Run(t.Context(), nil, r.events)
			if err == nil {
				t.Fatal("no error")
			}
			contains(t, err.Error(), c.want...)
			r.omits(err.Error(), "-wrong", "fakeslack", "\n")
		})
	}
}

func TestRunOutlastsAnOutage(t *testing.T) {
	r := newRig(t)
	r.server.AnswerNext("auth.test", fakeslack.Answer{Status: http.StatusServiceUnavailable})
	r.server.AnswerNext("apps.connections.open", refusal("internal_error")) // beside the first
	r.server.AnswerNext("apps.connections.open", refusal("internal_error"))
	r.server.AnswerNext("apps.connections.open", fakeslack.Answer{Status: http.StatusNotFound})
	r.run()
	equal(t, "text", r.heard(r.server.Say(chattest.Alice, r.server.Channel(), "hello")).Text, "hello")
	contains(t, r.log.String(), "503", "internal_error", "404")
}

func TestRefreshReconnects(t *testing.T) {
	r := newRig(t).run()
	r.server.Refresh()
	chattest.AwaitEvent(t, r.events, func(chat.Connected) bool { return len(chattest.Events[chat.Connected](r.events)) == 2 })
	equal(t, "text", r.heard(r.server.Say(chattest.Alice, r.server.Channel(), "still there?")).Text, "still there?")
}

func TestMissingScopesAreLogged(t *testing.T) {
	r := newRig(t)
	r.server.Revoke("files:write")
	r.run()
	contains(t, r.log.String(), "scope=files:write")
	equal(t, "warnings", strings.Count(r.log.String(), "scope="), 1)
}
