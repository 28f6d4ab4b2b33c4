package discord

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/convene/convene/adapters/internal/link"
	"github.com/convene/convene/adapters/internal/markdown"
	"github.com/convene/convene/bot/chat"
)

// patience is how long a handler may take and still give the first answer. The
// rest of Discord's three seconds is for the journey there and back.
const patience = 1800 * time.Millisecond

// Every process gets every interaction, and the first answer is the one that
// is shown. So one without the real answer lets the others go first.
const (
	afterFailure = patience                        // it could not save the event
	afterRepeat  = patience + 300*time.Millisecond // another has taken it
)

// outcome is what the handler made of an interaction.
type outcome struct {
	chat.Response
	err error
}

// interact handles a command, click, form or autocompletion, and answers it in time.
func (l *listener) interact(ctx context.Context, i interaction) {
	began, handled := time.Now(), make(chan outcome)
	go func() { handled <- l.handle(ctx, i) }()

	a := answerer{api: l.api, to: i}
	var err error
	select {
	case o := <-handled:
		if o.Repeat {
			link.Sleep(ctx, afterRepeat-time.Since(began))
		} else if o.err != nil {
			link.Sleep(ctx, afterFailure-time.Since(began))
		}
		err = a.promptly(ctx, o.Response)
	case <-time.After(patience):
		err = a.acknowledge(ctx)
		// Whichever process acknowledged it, the one that took it has the answer.
		o := <-handled
		if !o.Repeat && (err == nil || hasCode(err, alreadyAnswered) && o.err == nil) {
			err = a.belatedly(ctx, o.Response)
		}
	}
	if err != nil && !hasCode(err, alreadyAnswered) {
		l.log.Warn("an interaction was left unanswered", "error", err)
	}
}

func (l *listener) handle(ctx context.Context, i interaction) (o outcome) {
	event, err := l.translate(ctx, i)
	if err != nil {
		l.log.Warn("skipped an interaction", "error", err)
		return outcome{err: err}
	}
	o.Response, o.err = l.queue.Handle(ctx, event)
	return o
}

func (l *listener) translate(ctx context.Context, i interaction) (chat.Event, error) {
	origin, err := l.origin(ctx, i)
	if err != nil {
		return nil, err
	}
	switch i.Type {
	case discordgo.InteractionApplicationCommand:
		return l.command(ctx, origin, i), nil
	case discordgo.InteractionMessageComponent:
		return chat.Click{Origin: origin, ID: i.ID, Action: i.action()}, nil
	case discordgo.InteractionModalSubmit:
		values := map[string]string{}
		for _, c := range flatten(i.Data.Components) {
			if c.CustomID != "" {
				values[c.CustomID] = c.Value
			}
		}
		return chat.Submit{Origin: origin, ID: i.ID, Action: i.action(), Values: values}, nil
	case discordgo.InteractionApplicationCommandAutocomplete:
		suggest := chat.Suggest{Origin: origin, Command: i.Data.Name}
		for _, o := range i.Data.Options {
			if o.Focused {
				suggest.Option, suggest.Typed = o.Name, o.Value
			}
		}
		return suggest, nil
	}
	return nil, fmt.Errorf("unknown interaction type %d", i.Type)
}

// action is that of the menu's choice, or else of the button or form.
func (i interaction) action() chat.ActionID {
	if len(i.Data.Values) > 0 {
		return chat.ActionID(i.Data.Values[0])
	}
	return chat.ActionID(i.Data.CustomID)
}

func (l *listener) origin(ctx context.Context, i interaction) (origin chat.Origin, err error) {
	// The interaction describes its channel even where the bot may not look it up.
	if i.Channel != nil {
		origin.Place = placeOf(i.GuildID, *i.Channel)
	} else if origin.Place, err = l.dir.locate(ctx, i.GuildID, i.ChannelID); err != nil {
		return origin, err
	}
	origin.Direct = isDM(origin.Place)
	if i.Member != nil {
		i.User = i.Member.User
	}
	if origin.From, err = l.people.person(ctx, i.GuildID, i.User, i.Member); err != nil {
		l.log.Warn("treating an unverified user as an outsider", "error", err)
	}
	return origin, nil
}

// answerer replies to one interaction.
type answerer struct {
	api *client
	to  interaction
}

// promptly gives a response as the first answer.
func (a answerer) promptly(ctx context.Context, r chat.Response) error {
	private := privateParts(r.Private)
	var err error
	switch {
	case a.to.Type == discordgo.InteractionApplicationCommandAutocomplete:
		return a.callback(ctx, discordgo.InteractionApplicationCommandAutocompleteResult, suggestions(r.Suggestions))
	case a.to.Type == discordgo.InteractionMessageComponent && r.Form != nil:
		err = a.callback(ctx, discordgo.InteractionResponseModal, modalOf(*r.Form))
	case len(private) > 0:
		err = a.callback(ctx, discordgo.InteractionResponseChannelMessageWithSource, private[0])
		private = private[1:]
	default:
		if err = a.acknowledge(ctx); err == nil {
			err = a.belatedly(ctx, chat.Response{})
		}
	}
	if err != nil {
		return err
	}
	return a.followUp(ctx, private)
}

// acknowledge gives a first answer that says nothing.
func (a answerer) acknowledge(ctx context.Context) error {
	switch a.to.Type {
	case discordgo.InteractionApplicationCommandAutocomplete:
		return a.promptly(ctx, chat.Response{})
	case discordgo.InteractionApplicationCommand: // shows "thinking…", to its sender alone
		return a.callback(ctx, discordgo.InteractionResponseDeferredChannelMessageWithSource,
			map[string]discordgo.MessageFlags{"flags": discordgo.MessageFlagsEphemeral})
	}
	return a.callback(ctx, discordgo.InteractionResponseDeferredMessageUpdate, nil)
}

// belatedly gives a response after the acknowledgement.
func (a answerer) belatedly(ctx context.Context, r chat.Response) error {
	private := privateParts(r.Private)
	switch {
	case a.to.Type == discordgo.InteractionApplicationCommandAutocomplete:
		return nil
	case a.to.Type == discordgo.InteractionApplicationCommand:
		if len(private) == 0 {
			if err := a.webhook(ctx, http.MethodDelete, nil, "messages", "@original"); !hasCode(err, unknownMessage) {
				return err
			}
			return nil
		}
		first := private[0]
		first.Flags &^= discordgo.MessageFlagsEphemeral // it was fixed by the acknowledgement
		if err := a.webhook(ctx, http.MethodPatch, first, "messages", "@original"); err == nil {
			private = private[1:]
		} else if !hasCode(err, unknownMessage) { // another process gave up waiting, and removed it
			return err
		}
	case a.to.Type == discordgo.InteractionMessageComponent && r.Form != nil:
		// Only a first answer can open a form, so offer the same click again.
		again := chat.Button{Action: a.to.action(), Label: r.Form.Title, Tone: chat.Active}
		private = append(private, privateParts(&chat.Message{Buttons: []chat.Button{again}})...)
	}
	return a.followUp(ctx, private)
}

func (a answerer) followUp(ctx context.Context, parts []payload) error {
	for _, part := range parts {
		if err := a.webhook(ctx, http.MethodPost, part); err != nil {
			return err
		}
	}
	return nil
}

// callback gives the first answer. Discord takes only one, so it is safe to repeat.
func (a answerer) callback(ctx context.Context, kind discordgo.InteractionResponseType, data any) error {
	body := struct {
		Type discordgo.InteractionResponseType `json:"type"`
		Data any                               `json:"data,omitempty"`
	}{kind, data}
	unclear := false
	return link.Insist(ctx, 3, func() error {
		err := a.send(ctx, http.MethodPost, body, "interactions", a.to.ID, a.to.Token, "callback")
		if unclear && hasCode(err, alreadyAnswered) {
			return nil
		}
		unclear = unclear || chat.FailureOf(err) == chat.Unclear
		return err
	})
}

// webhook calls the routes that stay open for a quarter of an hour. A change
// to the first answer is repeated if need be, or it would stay "thinking…".
func (a answerer) webhook(ctx context.Context, method string, body any, path ...string) error {
	attempts := 5
	if method == http.MethodPost {
		attempts = 1
	}
	path = append([]string{"webhooks", a.to.ApplicationID, a.to.Token}, path...)
	return link.Insist(ctx, attempts, func() error { return a.send(ctx, method, body, path...) })
}

func (a answerer) send(ctx context.Context, method string, body any, path ...string) error {
	return a.api.do(ctx, request{
		activity: "answer an interaction",
		method:   method,
		path:     path,
		body:     body,
		secret:   a.to.Token,
		unpaced:  true,
	}, nil)
}

func privateParts(m *chat.Message) []payload {
	if m == nil {
		return nil
	}
	whole := *m
	whole.As, whole.Files, whole.Notify = nil, nil, nil
	var parts []payload
	for _, part := range split(whole) {
		if p := render(part); !p.empty() {
			p.Flags |= discordgo.MessageFlagsEphemeral
			parts = append(parts, p)
		}
	}
	return parts
}

// completions answers an autocompletion. Discord needs the list even when it is empty.
type completions struct {
	Choices []discordgo.ApplicationCommandOptionChoice `json:"choices"`
}

func suggestions(texts []string) completions {
	c := completions{Choices: []discordgo.ApplicationCommandOptionChoice{}}
	for _, text := range texts {
		// A clipped suggestion would be a wrong one.
		if text != "" && markdown.Units(text) <= maxChoice && len(c.Choices) < maxChoices {
			c.Choices = append(c.Choices, discordgo.ApplicationCommandOptionChoice{Name: text, Value: text})
		}
	}
	return c
}
