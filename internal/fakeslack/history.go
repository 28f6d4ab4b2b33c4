package fakeslack

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
)

// pageSize is small because Slack may return fewer messages than were asked for.
const pageSize = 20

func (s *Server) history(args url.Values) (object, *refusal) {
	messages, no := s.list(args, "")
	if no != nil {
		return nil, no
	}
	slices.Reverse(messages)
	return s.page(args, nil, messages)
}

func (s *Server) replies(args url.Values) (object, *refusal) {
	messages, no := s.list(args, args.Get("ts"))
	if no != nil {
		return nil, no
	}
	head := s.find(args.Get("channel"), args.Get("ts"))
	if head == nil && len(messages) == 0 {
		return nil, refused("thread_not_found")
	}
	return s.page(args, head, messages)
}

// list returns the messages of one level, oldest first.
func (s *Server) list(args url.Values, thread string) ([]*message, *refusal) {
	channel, scope := args.Get("channel"), "channels:history"
	if isDM(channel) {
		scope = "im:history"
	}
	if no := cmp.Or(s.require(scope), enter(channel)); no != nil {
		return nil, no
	}
	var messages []*message
	for _, m := range s.messages {
		if m.channel == channel && m.thread == thread && m.privateTo == "" && later(m.ts, args.Get("oldest")) {
			messages = append(messages, m)
		}
	}
	return messages, nil
}

// later compares timestamps that both have six decimal places.
func later(ts, than string) bool {
	return cmp.Or(cmp.Compare(len(ts), len(than)), cmp.Compare(ts, than)) > 0
}

// page puts a thread's head on every page, whatever range was asked for.
func (s *Server) page(args url.Values, head *message, messages []*message) (object, *refusal) {
	limit, err := strconv.Atoi(cmp.Or(args.Get("limit"), "100"))
	if err != nil || limit < 1 || limit > 999 {
		return nil, faulted("invalid_arguments", "the limit %q", args.Get("limit"))
	}
	start, err := strconv.ParseUint(cmp.Or(args.Get("cursor"), "0"), 10, 31)
	if err != nil {
		return nil, faulted("invalid_cursor", "%q", args.Get("cursor"))
	}
	rest := messages[min(int(start), len(messages)):]
	size, cursor := min(limit, pageSize, len(rest)), ""
	if size < len(rest) {
		cursor = strconv.Itoa(int(start) + size)
	}
	listed := []object{}
	for _, m := range append([]*message{head}, rest[:size]...) {
		if m != nil {
			listed = append(listed, s.wire(m, isTrue(args.Get("include_all_metadata"))))
		}
	}
	return object{"messages": listed, "has_more": cursor != "", "response_metadata": object{"next_cursor": cursor}}, nil
}
