package main

import (
	"io"
	"log/slog"
	"strings"
)

// shortestSecret leaves out placeholder keys such as "x", which would blot out
// ordinary words.
const shortestSecret = 6

// redactor blots out secrets. Each part takes care not to quote one; this is the net beneath.
func redactor(secrets []string) *strings.Replacer {
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			pairs = append(pairs, secret, "[secret]")
		}
	}
	return strings.NewReplacer(pairs...)
}

func newLog(to io.Writer, level slog.Level, secrets []string) *slog.Logger {
	redact := redactor(secrets)
	return slog.New(slog.NewTextHandler(to, &slog.HandlerOptions{
		Level: level,
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if text := attr.Value.String(); redact.Replace(text) != text {
				attr.Value = slog.StringValue(redact.Replace(text))
			}
			return attr
		},
	}))
}
