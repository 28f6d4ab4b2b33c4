package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/persistence"
)

// probes answers those who watch the server. They have no token, so what the
// database says of a failure is left to the log.
type probes struct {
	store     *persistence.Store
	platforms []chat.Platform
	redact    *strings.Replacer
	serving   context.Context // ends at a signal to stop
}

// probePatience is how long the database has to answer a probe.
const probePatience = 3 * time.Second

// connections has nil for each platform that is connected, and otherwise the reason.
func (p probes) connections() map[string]error {
	health := map[string]error{}
	for _, platform := range p.platforms {
		if reporter, ok := platform.(chat.HealthReporter); ok {
			health[platform.Traits().Name] = reporter.Health()
		}
	}
	return health
}

func (p probes) healthy(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), probePatience)
	defer cancel()
	if p.store.Ping(ctx) != nil {
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// ready has a line for each part that a request depends on.
func (p probes) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), probePatience)
	defer cancel()
	parts := p.connections()
	if parts["database"] = p.store.Writable(ctx); parts["database"] != nil {
		parts["database"] = errors.New("it cannot be written to")
	}
	if p.serving.Err() != nil {
		parts["server"] = errors.New("stopping")
	}
	var report strings.Builder
	status := http.StatusOK
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		state := "ok"
		if parts[name] != nil {
			state, status = p.redact.Replace(parts[name].Error()), http.StatusServiceUnavailable
		}
		fmt.Fprintf(&report, "%s: %s\n", name, state)
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprint(w, &report)
}
