package slack

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/convene/convene/bot/chat"
)

const (
	triggerLife     = 2800 * time.Millisecond // Slack's three seconds, less the journey
	responseURLUses = 5
)

type slashCommand struct {
	Command     string `json:"command"`
	Text        string `json:"text"`
	User        string `json:"user_id"`
	Channel     string `json:"channel_id"`
	Trigger     string `json:"trigger_id"`
	ResponseURL string `json:"response_url"`
}

type interaction struct {
	Type        slack.InteractionType `json:"type"`
	Trigger     string                `json:"trigger_id"`
	ResponseURL string                `json:"response_url"`
	User        struct {
		ID string `json:"id"`
	} `json:"user"`
	Container struct {
		Channel string `json:"channel_id"`
	} `json:"container"`
	Actions []struct {
		BlockID string `json:"block_id"`
		input
	} `json:"actions"`
	View submittedView `json:"view"`
}

// input is the state of a button, a menu or a text field.
type input struct {
	Value    string `json:"value"`
	Selected struct {
		Value string `json:"value"`
	} `json:"selected_option"`
}

func (s *session) onCommand(ctx context.Context, e *envelope) {
	in, ok := decode[slashCommand](e)
	if !ok {
		return
	}
	s.work.Go(e.id, func() {
		command := chat.Command{
			Origin:     s.origin(ctx, in.User, in.Channel, ""),
			ID:         cmp.Or(in.Trigger, e.id),
			Name:       strings.TrimPrefix(in.Command, "/"),
			CannotPost: s.outside(ctx, in.Channel),
		}
		// A command can also be typed in a DM between two people.
		command.Direct = command.Direct && !command.CannotPost
		command.Text, command.Mentions = s.read.text(ctx, in.Text)
		response, _ := s.handle(ctx, command)
		e.ack()
		s.whisper(ctx, command.Origin, in.ResponseURL, response.Private)
	})
}

func (s *session) onInteraction(ctx context.Context, e *envelope) {
	in, ok := decode[interaction](e)
	switch {
	case ok && in.Type == slack.InteractionTypeViewSubmission:
		s.work.Go(e.id, func() { s.submit(ctx, e, in) })
	case ok && in.Type == slack.InteractionTypeBlockActions && len(in.Actions) > 0 && in.Container.Channel != "":
		s.work.Go(e.id, func() { s.click(ctx, e, in) })
	default:
		e.ack()
	}
}

func (s *session) click(ctx context.Context, e *envelope, in interaction) {
	action := in.Actions[0]
	click := chat.Click{
		Origin: s.origin(ctx, in.User.ID, in.Container.Channel, threadOfControls(action.BlockID)),
		ID:     cmp.Or(in.Trigger, e.id),
		Action: chat.ActionID(cmp.Or(action.Selected.Value, action.Value)),
	}
	response, _ := s.handle(ctx, click)
	e.ack()
	if response.Form != nil {
		if time.Since(e.arrived) >= triggerLife {
			s.log.Warn("a form was ready too late for Slack to open it: the person must click again")
		} else if _, err := s.api.OpenViewContext(ctx, in.Trigger, modal(*response.Form, click.Place)); err != nil {
			s.log.Error("a form did not open", "error", failed("open a form", err))
		}
	}
	s.whisper(ctx, click.Origin, in.ResponseURL, response.Private)
}

func (s *session) submit(ctx context.Context, e *envelope, in interaction) {
	channel, thread := in.View.place()
	submit := chat.Submit{
		Origin: s.origin(ctx, in.User.ID, channel, thread),
		ID:     cmp.Or(in.Trigger, e.id),
		Action: chat.ActionID(in.View.CallbackID),
		Values: in.View.values(),
	}
	response, saved := s.handle(ctx, submit)
	if saved {
		e.ack()
	} else {
		e.withhold() // the form stays open, with what the person typed
	}
	s.whisper(ctx, submit.Origin, "", response.Private)
}

func (s *session) origin(ctx context.Context, user, channel, thread string) chat.Origin {
	u, err := s.directory.user(ctx, s.read.me, user)
	if err != nil {
		s.log.Warn("a person counts as an outsider for now", "error", failed("look up a person", err))
	}
	return chat.Origin{Place: s.read.me.place(channel, thread), Direct: isDM(channel), From: u.Person}
}

// whisper answers one person. It prefers the response URL, which works even
// where Convene is not a member.
func (s *session) whisper(ctx context.Context, to chat.Origin, responseURL string, m *chat.Message) {
	if m == nil {
		return
	}
	for i, part := range s.Split(*m) {
		post := chat.Post{Place: to.Place, Message: part, For: to.From.ID, Private: true}
		var err error
		if responseURL != "" && i < responseURLUses {
			err = s.respond(ctx, responseURL, post)
		} else {
			_, err = s.Post(ctx, post)
		}
		if err != nil {
			s.log.Error("a private answer was not shown", "error", err)
			return
		}
	}
}

func (s *session) respond(ctx context.Context, responseURL string, post chat.Post) error {
	err := slack.PostWebhookCustomHTTPContext(ctx, responseURL, s.web.http, &slack.WebhookMessage{
		ResponseType:    slack.ResponseTypeEphemeral,
		ThreadTimestamp: string(post.Place.Thread),
		Text:            summary(post.Message),
		Blocks:          &slack.Blocks{BlockSet: render(post, unlabelled)},
		UnfurlLinks:     new(false),
		UnfurlMedia:     new(false),
	})
	if err != nil {
		return failed("answer privately", err)
	}
	return nil
}
