package turn

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/convene/convene/bot/agent"
	"github.com/convene/convene/bot/internal/prompt"
	"github.com/convene/convene/bot/internal/team"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

const (
	maxAttempts  = 4
	longestWait  = 2 * time.Minute // that a provider may ask for; beyond it, a person is told
	likelyAnswer = 1000            // tokens, to count a call in flight by
)

// ask gets one finished answer from the agent's model, or else from its fallbacks.
func (s *session) ask(ctx context.Context, request agent.Request) (agent.Message, error) {
	for model := &s.Agent.Model; ; model = model.Fallback {
		answer, err := s.persist(ctx, model, request)
		failure, ok := errors.AsType[*agent.Error](err)
		switch {
		case !ok:
			return answer, err
		case model.Fallback != nil && failure.Failure != agent.Declined:
			s.Log.Warn("a model failed, so its fallback is asked", "run", s.Run.ID, "model", model.Name, "cause", failure.Failure)
		case failure.Failure == agent.OutOfCredit:
			return answer, held{Snag: collab.Snag{Purpose: collab.NoCredit, Name: model.Name, Detail: failure.Message}}
		case failure.Failure == agent.Overflow:
			return answer, failed{Cause: collab.TooLong, Detail: failure.Message}
		default:
			return answer, failed{Cause: collab.ModelFailed, Detail: failure.Message}
		}
	}
}

// persist asks one model, again after failures that may pass.
func (s *session) persist(ctx context.Context, model *team.Model, request agent.Request) (agent.Message, error) {
	if !model.Vision {
		request.Messages = slices.Clone(request.Messages)
		for i := range request.Messages {
			request.Messages[i].Pictures = nil
		}
	}
	for attempt := 1; ; attempt++ {
		answer, err := s.call(ctx, model, request)
		failure, ok := errors.AsType[*agent.Error](err)
		passing := ok && (failure.Failure == agent.Transient || failure.Failure == agent.RateLimited)
		if !passing || attempt == maxAttempts || failure.RetryAfter > longestWait {
			return answer, err
		}
		pause := s.Beat << (attempt - 1)
		select {
		case <-time.After(max(failure.RetryAfter, pause/2+rand.N(pause))):
		case <-ctx.Done():
			return answer, ctx.Err()
		}
	}
}

// call makes one call within the caps. Its usage is saved with the next commit.
func (s *session) call(ctx context.Context, model *team.Model, request agent.Request) (agent.Message, error) {
	if err := s.settleUp(ctx); err != nil {
		return agent.Message{}, err
	}
	if model.Queue != nil {
		// Whoever has a place may be waiting for what this turn last declared.
		if _, err := s.Store.Declare(ctx, s.claim, 0); err != nil {
			return agent.Message{}, err
		}
		leave, err := model.Queue.Enter(ctx, s.Run.Room)
		if err != nil {
			return agent.Message{}, err
		}
		defer leave()
	}
	release, snag, err := s.Ledger.Reserve(ctx, s.claim, sizeOf(request)+likelyAnswer)
	if err != nil {
		return agent.Message{}, err
	} else if snag != nil {
		return agent.Message{}, held{Snag: *snag}
	}
	s.release = release
	if err := s.Store.Owns(ctx, s.claim); err != nil {
		return agent.Message{}, err
	}
	response, err := model.Complete(ctx, request)
	if used := response.Usage; used.Input+used.Output > 0 {
		s.tokens += used.Input + used.Output
		s.unsaved = append(s.unsaved, persistence.Call{
			Agent: s.Agent.Name, Model: model.Name, At: time.Now(),
			Input: used.Input, Cached: used.Cached, Output: used.Output, Cost: model.Prices.Of(used), Estimated: used.Estimated,
		})
	}
	if _, known := errors.AsType[*agent.Error](err); err != nil && ctx.Err() != nil {
		err = ctx.Err()
	} else if err != nil && !known {
		s.Log.Error("a model failed in an unknown way", "run", s.Run.ID, "error", err)
		err = failed{Cause: collab.Fault}
	}
	return response.Message, err
}

// update commits a change together with the usage that is not yet saved. That work
// is paid for, so it goes ahead if the turn is interrupted, and waits out an outage.
func (s *session) update(ctx context.Context, change func(*persistence.Tx) error) error {
	err := s.Store.Record(ctx, func(tx *persistence.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		tx.AfterCommit(s.release)
		return tx.AddCalls(s.Run, s.unsaved)
	})
	if err == nil {
		s.unsaved = nil
	}
	return err
}

// settleUp saves any usage that no other commit has.
func (s *session) settleUp(ctx context.Context) error {
	defer s.release()
	if len(s.unsaved) == 0 {
		return nil
	}
	return s.update(ctx, func(*persistence.Tx) error { return nil })
}

func sizeOf(request agent.Request) int {
	size := prompt.Tokens(request.System)
	for _, spec := range request.Tools {
		size += prompt.Tokens(spec.Description) + len(spec.Parameters)/4
	}
	for _, m := range request.Messages {
		size += prompt.Tokens(m.Text)
		for _, call := range m.Calls {
			size += prompt.Tokens(call.Arguments)
		}
		for _, result := range m.Results {
			size += prompt.Tokens(result.Text)
		}
	}
	return size
}
