package bot

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"

	"github.com/convene/convene/bot/agent"
	"github.com/convene/convene/bot/internal/tools"
	"github.com/convene/convene/persistence"
)

// Token lets a program act under one name in some rooms.
type Token struct {
	Secret string
	Name   string
	Rooms  []string // as in "slack:C123"
}

// Authenticate finds the token with a secret.
func (b *Bot) Authenticate(secret string) (Token, bool) {
	given := sha256.Sum256([]byte(secret))
	for _, token := range b.tokens {
		if known := sha256.Sum256([]byte(token.Secret)); subtle.ConstantTimeCompare(given[:], known[:]) == 1 && secret != "" {
			return token, true
		}
	}
	return Token{}, false
}

// OutsideTools describes what an outside agent can do. No tool decides a gate.
func OutsideTools() []agent.ToolSpec { return tools.OutsiderSpecs() }

// CallTool runs a tool for an outside agent, under the same rules as our own.
// What they refuse is a failed result; an error is a fault.
func (b *Bot) CallTool(ctx context.Context, token Token, call agent.ToolCall) (result agent.ToolResult, err error) {
	from := tools.Caller{Agent: token.Name, Rooms: token.Rooms, Roster: b.view.Team.In(persistence.RoomSettings{})}
	err = b.store.Update(ctx, func(tx *persistence.Tx) (err error) {
		result, err = b.taker.Tools.CallFromOutside(tx, from, call)
		return err
	})
	return result, err
}
