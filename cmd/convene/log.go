package main

import (
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/convene/convene/cmd/convene/internal/config"
)

// shortestSecret leaves out placeholder keys such as "x", which would blot out
// ordinary words.
const shortestSecret = 6

// redactor blots out secrets. Each part takes care not to quote one; this is the net beneath.
func redactor(secrets []string) *strings.Replacer {
	var pairs []string
	// The longest go first, or one that begins with another would keep its end.
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return len(b) - len(a) }) {
		if len(secret) >= shortestSecret {
			pairs = append(pairs, secret, "[secret]")
		}
	}
	return strings.NewReplacer(pairs...)
}

// faultsOnly is the log of a command whose standard error is for a person.
var faultsOnly = config.Log{Level: "error"}

func newLog(to io.Writer, settings config.Log, secrets []string) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(settings.Level)) // the config has checked it
	redact := redactor(secrets)
	options := &slog.HandlerOptions{
		Level: level,
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if text := attr.Value.String(); redact.Replace(text) != text {
				attr.Value = slog.StringValue(redact.Replace(text))
			}
			return attr
		},
	}
	if settings.Format == "json" {
		return slog.New(slog.NewJSONHandler(to, options))
	}
	return slog.New(slog.NewTextHandler(to, options))
}
