package turn

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/convene/convene/bot/agent"
	"github.com/convene/convene/bot/internal/prompt"
	"github.com/convene/convene/bot/internal/tools"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/reply"
	"github.com/convene/convene/persistence"
)

const (
	maxAttempts = 4
	longestWait = 2 * time.Minute // that a provider may ask for; beyond it, a person is told
)

// converse carries the turn on from its journal to an answer.
func (s *session) converse(ctx context.Context) (string, error) {
	text, err := s.rounds(ctx)
	// Our count of tokens is a guess, so a prompt that overflows gets one smaller try.
	if failure, ok := errors.AsType[failed](err); ok && failure.Cause == collab.TooLong && len(s.journal) == 0 {
		s.Budget /= 3
		return s.rounds(ctx)
	}
	return text, err
}

func (s *session) rounds(ctx context.Context) (string, error) {
	opening, err := s.opening(ctx)
	for err == nil {
		if call, ok := s.journal.pending(); ok {
			err = s.useTool(ctx, opening, call)
			continue
		}
		if s.journal.stuck() {
			return "", failed{Cause: collab.Looping}
		}
		request := agent.Request{System: opening.System, Messages: s.journal.messages(opening.Messages), Cue: opening.Cue, OnText: s.preview.Show}
		if opening.Tools {
			request.Tools = tools.Specs()
		}
		var answer agent.Message
		if answer, err = s.ask(ctx, request); err != nil {
			break
		}
		if len(answer.Calls) == 0 {
			return s.journal.whole(answer.Text), nil
		}
		err = s.keep(ctx, opening, answer)
	}
	return "", err
}

func (s *session) opening(ctx context.Context) (prompt.Prompt, error) {
	if len(s.journal) > 0 {
		return *s.journal[0].Prompt, nil
	}
	if s.Turn.Job == reply.Answer {
		conversation, err := s.conversation(ctx)
		if err != nil {
			return prompt.Prompt{}, err
		}
		return s.built(prompt.ForReply(s.Setting, conversation))
	}
	records := s.Store.Read(ctx).Records(s.Run.ID)
	s.Records = records
	opening, err := prompt.For(s.Setting)
	if records.Err() != nil {
		return opening, records.Err()
	}
	return s.built(opening, err)
}

// built fails the turn for a prompt that cannot be built, which trying again would not mend.
func (s *session) built(p prompt.Prompt, err error) (prompt.Prompt, error) {
	if err != nil {
		s.Log.Error("a prompt could not be built", "run", s.Run.ID, "error", err)
		return p, failed{Cause: collab.Fault}
	}
	return p, nil
}

func (s *session) keep(ctx context.Context, opening prompt.Prompt, answer agent.Message) error {
	next := entry{Answer: &answer, Tokens: s.tokens}
	if len(s.journal) == 0 {
		next.Prompt = &opening
	}
	err := s.record(context.WithoutCancel(ctx), func(*persistence.Tx) (entry, error) { return next, nil })
	if err == nil {
		s.tokens = 0
	}
	return err
}

func (s *session) useTool(ctx context.Context, opening prompt.Prompt, call agent.ToolCall) error {
	return s.record(ctx, func(tx *persistence.Tx) (entry, error) {
		if !opening.Tools {
			return entry{Result: &agent.ToolResult{CallID: call.ID, Text: "Error: you have no tools here; answer in words", Failed: true}}, nil
		}
		result, err := s.Tools.Call(tx, tools.Caller{Run: s.Run, Agent: s.Agent.Name, Roster: s.Roster}, call)
		return entry{Result: &result}, err
	})
}

// ask gets one finished answer, trying again after failures that may pass.
func (s *session) ask(ctx context.Context, request agent.Request) (agent.Message, error) {
	for attempt := 1; ; attempt++ {
		response, err := s.Agent.Model.Complete(ctx, request)
		s.tokens += response.Usage.Input + response.Usage.Output
		if err == nil {
			return response.Message, nil
		}
		if ctx.Err() != nil {
			return agent.Message{}, ctx.Err()
		}
		failure, ok := errors.AsType[*agent.Error](err)
		if !ok {
			s.Log.Error("a model failed in an unknown way", "run", s.Run.ID, "error", err)
			return agent.Message{}, failed{Cause: collab.Fault}
		}
		if failure.Failure == agent.Overflow {
			return agent.Message{}, failed{Cause: collab.TooLong, Detail: failure.Message}
		}
		passing := failure.Failure == agent.Transient || failure.Failure == agent.RateLimited
		if !passing || attempt == maxAttempts || failure.RetryAfter > longestWait {
			return agent.Message{}, failed{Cause: collab.ModelFailed, Detail: failure.Message}
		}
		pause := s.Beat << (attempt - 1)
		select {
		case <-time.After(max(failure.RetryAfter, pause/2+rand.N(pause))):
		case <-ctx.Done():
			return agent.Message{}, ctx.Err()
		}
	}
}
