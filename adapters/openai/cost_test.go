package openai

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/convene/convene/bot/agent"
)

const answerChunks = 20

// instant answers every request with the same stream, at the least cost.
type instant struct {
	*httptest.Server
	connections atomic.Int32
}

func serveInstantly(tb testing.TB, before func()) *instant {
	const chunk = `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"sage","choices":[%s],"usage":%s}` + "\n\n"
	var stream []byte
	for i := range answerChunks {
		stream = fmt.Appendf(stream, chunk, fmt.Sprintf(`{"index":0,"delta":{"content":"Word %d. "},"finish_reason":null}`, i), "null")
	}
	stream = fmt.Appendf(stream, chunk, `{"index":0,"delta":{},"finish_reason":"stop"}`, "null")
	stream = fmt.Appendf(stream, chunk, "", `{"prompt_tokens":900,"completion_tokens":60}`)
	stream = append(stream, "data: [DONE]\n\n"...)

	server := &instant{Server: httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		before()
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = w.Write(stream)
		w.(http.Flusher).Flush() // so the body ends after [DONE], as a provider's does
	}))}
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			server.connections.Add(1)
		}
	}
	server.Start()
	tb.Cleanup(server.Close)
	return server
}

// usualCall has a prompt of 4 KB, four tools and a preview.
func usualCall(tb testing.TB, url string) func() {
	request := agent.Request{
		System:   strings.Repeat("You write for the team.\n", 80),
		Messages: []agent.Message{{Role: agent.User, Text: strings.Repeat("Here is \"the draft\".\n", 100)}},
		OnText:   func(string) {},
	}
	for _, name := range []string{"board_read", "board_write", "search", "remember"} {
		request.Tools = append(request.Tools, agent.ToolSpec{Name: name, Description: "Does what its name says.", Parameters: json.RawMessage(
			`{"type":"object","properties":{"key":{"type":"string","description":"Which entry."},"text":{"type":"string"}},"required":["key"]}`)})
	}
	model := NewChat(Options{BaseURL: url, APIKey: "a-key", Model: "sage"})
	return func() {
		if _, err := model.Complete(tb.Context(), request); err != nil {
			tb.Error(err)
		}
	}
}

// bareRequest is the floor: as many bytes each way, with nothing done to them.
func bareRequest(tb testing.TB, server *instant) func() {
	body := make([]byte, 5<<10)
	return func() {
		response, err := server.Client().Post(server.URL, "application/json", bytes.NewReader(body))
		if err != nil {
			tb.Fatal(err)
		}
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
	}
}

// BenchmarkChatCall includes the server's share, which "bare" shows.
func BenchmarkChatCall(b *testing.B) {
	server := serveInstantly(b, func() {})
	for _, side := range []struct {
		name string
		call func()
	}{{"bare", bareRequest(b, server)}, {"adapter", usualCall(b, server.URL)}} {
		b.Run(side.name, func(b *testing.B) {
			b.ReportAllocs()
			before := server.connections.Load()
			for b.Loop() {
				side.call()
			}
			b.ReportMetric(float64(server.connections.Load()-before)/float64(b.N), "dials/op")
		})
	}
}

// The bound leaves room for the race detector, under which pools forget.
func TestAChatCallAllocatesLittleBeyondItsRequest(t *testing.T) {
	server := serveInstantly(t, func() {})
	floor, whole := testing.AllocsPerRun(50, bareRequest(t, server)), testing.AllocsPerRun(50, usualCall(t, server.URL))
	if own := whole - floor; own > 260 {
		t.Errorf("a call allocates %v times more than a bare request", own)
	}
}

func TestACrowdKeepsItsConnections(t *testing.T) {
	const crowd, waves = 20, 5
	var gathered [waves]sync.WaitGroup
	var arrivals atomic.Int32
	server := serveInstantly(t, func() {
		wave := &gathered[(arrivals.Add(1)-1)/crowd]
		wave.Done()
		wave.Wait()
	})
	call := usualCall(t, server.URL)
	for i := range gathered {
		gathered[i].Add(crowd)
		var calls sync.WaitGroup
		for range crowd {
			calls.Go(call)
		}
		calls.Wait()
	}
	// One wave's worth is usual. A stalled machine loses a few; keeping only two would make 92.
	if dials := server.connections.Load(); dials > 4*crowd {
		t.Errorf("%d calls made %d connections", waves*crowd, dials)
	}
}
