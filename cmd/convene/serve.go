package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/convene/convene/adapters/mcpserver"
	"github.com/convene/convene/bot"
	"github.com/convene/convene/persistence"
)

// drain is how long work in hand may go on after a signal to stop.
const drain = 5 * time.Second

func (a *app) serve(cmd *cobra.Command, _ []string) (err error) {
	ctx, log := cmd.Context(), newLog(cmd.ErrOrStderr(), slog.LevelInfo, a.config.Secrets())
	options, err := a.botOptions(log)
	if err != nil {
		return err
	}
	defer closeToolsets(options.Toolsets)
	if options.Platforms, err = platforms(a.config, log); err != nil {
		return err
	}
	if options.Store, err = persistence.Open(ctx, a.config.Database, log); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Store.Close()) }()
	options.Drain = drain
	b, err := bot.New(options)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", a.config.Web.Listen)
	if err != nil {
		return fmt.Errorf("%w; set web.listen to a free address", err)
	}
	web := &http.Server{Handler: routes(b, options.Store, log), ReadHeaderTimeout: 10 * time.Second}
	defer web.Close()
	go func() {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the web server stopped", "error", err)
		}
	}()
	if len(options.Platforms) == 0 {
		log.Warn("no platform is on: set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or DISCORD_TOKEN, or try `convene chat`")
	}
	log.Info("serving", "web", listener.Addr().String(), "model", options.Model.Name)
	return b.Run(ctx)
}

func routes(b *bot.Bot, store *persistence.Store, log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcpserver.New(b, log))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
		defer cancel()
		if store.Ping(ctx) != nil {
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}
