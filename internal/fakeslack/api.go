package fakeslack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/convene/convene/internal/chattest"
)

const personaScope = "chat:write.customize"

// object is a JSON object on its way to the client.
type object map[string]any

type method struct {
	serve func(*Server, url.Values) (object, *refusal)
	scope string
	posts bool // FailNextPost applies
}

var methods = map[string]method{
	"apps.connections.open":        {serve: (*Server).openConnection},
	"auth.test":                    {serve: (*Server).authTest},
	"chat.appendStream":            {serve: (*Server).appendStream, scope: "chat:write"},
	"chat.delete":                  {serve: (*Server).deleteMessage, scope: "chat:write"},
	"chat.postEphemeral":           {serve: (*Server).postEphemeral, scope: "chat:write", posts: true},
	"chat.postMessage":             {serve: (*Server).postMessage, scope: "chat:write", posts: true},
	"chat.startStream":             {serve: (*Server).startStream, scope: "chat:write", posts: true},
	"chat.stopStream":              {serve: (*Server).stopStream, scope: "chat:write"},
	"chat.update":                  {serve: (*Server).updateMessage, scope: "chat:write"},
	"conversations.history":        {serve: (*Server).history}, // the scope depends on the conversation
	"conversations.replies":        {serve: (*Server).replies},
	"files.completeUploadExternal": {serve: (*Server).completeUpload, scope: "files:write", posts: true},
	"files.getUploadURLExternal":   {serve: (*Server).beginUpload, scope: "files:write"},
	"usergroups.list":              {serve: (*Server).listGroups, scope: "usergroups:read"},
	"users.info":                   {serve: (*Server).userInfo, scope: "users:read"},
	"views.open":                   {serve: (*Server).openView},
}

func allScopes() []string {
	return []string{
		"chat:write", personaScope, "commands", "files:read", "files:write", "users:read", "usergroups:read",
		"channels:history", "groups:history", "im:history", "mpim:history",
	}
}

// refusal is an answer of ok:false.
type refusal struct {
	code   string
	needed string
	fault  string // what the client did wrong, if it should have known better
}

// refused is for what a correct client can meet.
func refused(code string) *refusal { return &refusal{code: code} }

// faulted is for what a correct client never sends.
func faulted(code, format string, args ...any) *refusal {
	return &refusal{code: code, fault: fmt.Sprintf(format, args...)}
}

func (s *Server) require(scope string) *refusal {
	if scope == "" || slices.Contains(s.scopes, scope) {
		return nil
	}
	return &refusal{code: "missing_scope", needed: scope}
}

var mishapAnswers = map[chattest.Mishap]Answer{
	chattest.RateLimit:   {Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"1"}}, Body: `{"ok":false,"error":"ratelimited"}`},
	chattest.ServerError: {Status: http.StatusInternalServerError},
	chattest.LostReply:   {Status: http.StatusBadGateway, TookEffect: true},
	chattest.BadContent:  {Body: `{"ok":false,"error":"invalid_blocks"}`},
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	args, err := arguments(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	name := r.PathValue("method")
	token := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), args.Get("token"))

	defer s.lock()()
	answer, scripted := s.nextAnswer(name)
	if !scripted || answer.TookEffect {
		body := s.call(name, token, args)
		if !scripted {
			answer.Body = string(encode(body))
		}
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	switch token {
	case BotToken:
		w.Header().Set("X-OAuth-Scopes", strings.Join(s.scopes, ","))
	case AppToken:
		w.Header().Set("X-OAuth-Scopes", "connections:write")
	}
	maps.Copy(w.Header(), answer.Header)
	w.WriteHeader(cmp.Or(answer.Status, http.StatusOK))
	_, _ = io.WriteString(w, answer.Body) // a client may hang up
}

func (s *Server) nextAnswer(name string) (answer Answer, ok bool) {
	if queue := s.answers[name]; len(queue) > 0 {
		answer, s.answers[name] = queue[0], queue[1:]
		return answer, true
	}
	if methods[name].posts && len(s.mishaps) > 0 {
		answer, s.mishaps = mishapAnswers[s.mishaps[0]], s.mishaps[1:]
		return answer, true
	}
	return Answer{}, false
}

func (s *Server) call(name, token string, args url.Values) object {
	var result object
	no := s.admit(name, token)
	if no == nil {
		result, no = methods[name].serve(s, args)
	}
	if no == nil {
		result["ok"] = true
		return result
	}
	if no.fault != "" {
		s.fault("%s: %s: %s", name, no.code, no.fault)
	}
	return object{"ok": false, "error": no.code, "needed": no.needed}
}

func (s *Server) admit(name, token string) *refusal {
	m, known := methods[name]
	switch {
	case !known:
		return faulted("unknown_method", "this server has no such method")
	case token == "":
		return faulted("not_authed", "no token")
	case token != BotToken && token != AppToken:
		return refused("invalid_auth")
	case (token == AppToken) != (name == "apps.connections.open"):
		return faulted("not_allowed_token_type", "the other token is needed")
	}
	return s.require(m.scope)
}

// arguments reads a form or a JSON body. Nested JSON stays encoded, as in a form.
func arguments(r *http.Request) (url.Values, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	if len(body) == 0 || !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		return url.ParseQuery(string(body))
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		return nil, err
	}
	args := url.Values{}
	for name, raw := range fields {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		args.Set(name, text)
	}
	return args, nil
}

func isTrue(arg string) bool { return arg == "1" || arg == "true" }

// encode is for this package's own values, which always encode.
func encode(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
