package api

import (
	"log/slog"
	"testing"
	"time"

	"github.com/convene/convene/bot"
)

func TestAPassLapses(t *testing.T) {
	token := bot.Token{Name: "安", Secret: "secret"}
	b, err := bot.New(bot.Options{Log: slog.New(slog.DiscardHandler), Tokens: []bot.Token{token}})
	if err != nil {
		t.Fatal(err)
	}
	for left, want := range map[time.Duration]bool{time.Minute: true, -time.Minute: false} {
		if _, valid := NewGuard(GuardOptions{Bot: b}).redeem(link, link.sign(token, time.Now().Add(left).Unix())); valid != want {
			t.Errorf("with %v left, valid is %v", left, valid)
		}
	}
}
