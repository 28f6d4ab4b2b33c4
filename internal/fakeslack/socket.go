package fakeslack

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const (
	maxAck     = 20480 // bytes
	maxRetries = 3
	pingEvery  = 5 * time.Second
)

type socket struct {
	conn *websocket.Conn
	out  chan []byte // buffered, so that the state is never locked around a write
}

type envelope struct {
	kind    string
	payload json.RawMessage
	retries int
	sentAt  time.Time
	sentOn  *socket
	acked   bool
}

func (s *Server) openConnection(url.Values) (object, *refusal) {
	return object{"url": "ws" + strings.TrimPrefix(s.web.URL, "http") + "/socket"}, nil
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	// The server no longer waits for a request once it is upgraded.
	s.running.Add(1)
	defer s.running.Done()
	// Locked, so that a client which is connected is also listed.
	unlock := s.lock()
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		unlock()
		return
	}
	link := &socket{conn: conn, out: make(chan []byte, 1<<14)}
	s.sockets = append(s.sockets, link)
	link.out <- encode(object{"type": "hello", "num_connections": len(s.sockets), "connection_info": object{"app_id": appID}})
	unlock()

	s.running.Go(link.write)
	for {
		_, frame, err := conn.ReadMessage()
		if err != nil {
			break
		}
		s.takeAck(link, frame)
	}
	defer s.lock()()
	s.sockets = slices.DeleteFunc(s.sockets, func(other *socket) bool { return other == link })
	close(link.out)
}

func (link *socket) write() {
	defer link.conn.Close()
	ping := time.NewTicker(pingEvery)
	defer ping.Stop()
	for {
		kind, frame, open := websocket.TextMessage, []byte(nil), true
		select {
		case frame, open = <-link.out:
		case <-ping.C:
			kind = websocket.PingMessage
		}
		if !open || link.conn.WriteMessage(kind, frame) != nil {
			return
		}
	}
}

func (s *Server) takeAck(link *socket, frame []byte) {
	defer s.lock()()
	var ack struct {
		ID string `json:"envelope_id"`
	}
	err := json.Unmarshal(frame, &ack)
	e := s.envelopes[ack.ID]
	if err != nil || e == nil || len(frame) >= maxAck {
		s.fault("not an acknowledgement that Slack would take: %.200s", frame)
		return
	}
	// A client cannot be on time across a dropped connection.
	if took := time.Since(e.sentAt); took > window && e.sentOn == link {
		s.fault("acknowledged after %s: %.200s", took, e.payload)
	}
	e.acked = true
}

// send delivers to one of the open connections, if there is any.
func (s *Server) send(kind string, payload json.RawMessage, retries int) *envelope {
	id := s.newID("envelope-")
	e := &envelope{kind: kind, payload: payload, retries: retries, sentAt: time.Now()}
	if len(s.sockets) == 0 {
		return e
	}
	s.envelopes[id] = e
	e.sentOn = s.sockets[len(s.envelopes)%len(s.sockets)]
	e.sentOn.out <- encode(object{
		"envelope_id": id, "type": kind, "payload": payload,
		"accepts_response_payload": kind != "events_api", "retry_attempt": retries,
	})
	if kind == "events_api" && retries < maxRetries {
		time.AfterFunc(window, func() {
			defer s.lock()()
			if !e.acked {
				s.send(kind, payload, retries+1)
			}
		})
	}
	return e
}

// emit raises a message event, if the app is in the conversation and subscribed.
func (s *Server) emit(channel string, event object) *envelope {
	kind, subscription := "channel", "message.channels"
	if isDM(channel) {
		kind, subscription = "im", "message.im"
	}
	if enter(channel) != nil || !slices.Contains(s.events, subscription) {
		return nil
	}
	event["type"], event["channel"], event["channel_type"], event["event_ts"] = "message", channel, kind, event["ts"]
	return s.send("events_api", encode(object{
		"type": "event_callback", "team_id": teamID, "api_app_id": appID,
		"event_id": s.newID("Ev"), "event_time": time.Now().Unix(), "event": event,
	}), 0)
}

func (s *Server) awaitAck(e *envelope) {
	s.t.Helper()
	if e.sentOn == nil {
		s.t.Fatalf("fakeslack: no client is connected to take %.200s", e.payload)
	}
	s.await("an acknowledgement", func() bool { return e.acked })
}

// Deliver sends an envelope of any type, and returns once it is acknowledged.
func (s *Server) Deliver(kind, payload string) {
	s.t.Helper()
	if !json.Valid([]byte(payload)) {
		s.t.Fatalf("fakeslack: not JSON: %s", payload)
	}
	unlock := s.lock()
	e := s.send(kind, json.RawMessage(payload), 0)
	unlock()
	s.awaitAck(e)
}

// Redeliver implements [chattest.Stage]. Echoes of Convene's own posts do not count.
func (s *Server) Redeliver() {
	s.t.Helper()
	defer s.lock()()
	if s.latest == nil {
		s.t.Fatal("fakeslack: there is no event to send again")
	}
	s.send(s.latest.kind, s.latest.payload, s.latest.retries+1)
}

// AwaitConnection implements [chattest.Stage].
func (s *Server) AwaitConnection() {
	s.t.Helper()
	s.await("a connection", func() bool { return len(s.sockets) > 0 })
}

// Disconnect implements [chattest.Stage].
func (s *Server) Disconnect() {
	defer s.lock()()
	for _, link := range s.sockets {
		_ = link.conn.Close() // it may be closed already
	}
	s.sockets = nil
}

// Refresh asks each client to reconnect, as Slack does every few hours.
func (s *Server) Refresh() {
	defer s.lock()()
	for _, link := range s.sockets {
		link.out <- encode(object{"type": "disconnect", "reason": "refresh_requested"})
	}
	s.sockets = nil
}
