package router

import (
	"slices"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
)

// Web is the platform whose people come in with a token, and have no workspace to vouch for them.
const Web = "web"

// Access narrows who may use Convene, and where.
type Access struct {
	Rooms         []string
	Users, Admins []chat.UserID
}

// admits reports whether someone may use Convene where they are.
func (rt *Router) admits(origin chat.Origin) bool {
	from := origin.From
	switch {
	case from.Standing == chat.App || from.Standing == chat.Self || !rt.Serves(origin):
		return false
	case origin.Place.Platform == Web:
		return from.Standing == chat.Member // they came in with a token
	case slices.Contains(rt.Access.Users, from.ID), slices.Contains(rt.Access.Admins, from.ID):
		return true
	case slices.Contains(rt.View.Policy.Approvers, collab.UserID(from.ID)):
		return true
	}
	return len(rt.Access.Users) == 0 && from.Standing == chat.Member
}

// Serves reports whether Convene may be used in a place.
func (rt *Router) Serves(origin chat.Origin) bool {
	room := collab.Room(origin.Place.Room)
	return origin.Direct || room.Platform == Web || len(rt.Access.Rooms) == 0 || slices.Contains(rt.Access.Rooms, room.Name())
}

// Actor is a person as the rules see them.
func (rt *Router) Actor(person chat.Person) collab.Actor {
	admin := person.Admin
	if len(rt.Access.Admins) > 0 {
		admin = slices.Contains(rt.Access.Admins, person.ID)
	}
	id := collab.UserID(person.ID)
	return collab.Actor{Person: collab.Person{ID: id, Name: person.Name}, Admin: admin || id == collab.Operator}
}

// needsSharedRoom is the reason for refusing a run whose web room is closed to its approvers.
const needsSharedRoom collab.Reason = "needs_shared_room"

// approversCanCome refuses a room in which a gate could never be passed.
func (r *request) approversCanCome() error {
	policy := r.View.Policy
	switch {
	case policy.Alone(r.who.ID):
		return nil
	case r.Direct:
		return collab.Refusal{Reason: collab.NeedsChannel}
	case r.room.Platform != Web:
		return nil
	}
	present := 0
	for _, token := range r.Tokens {
		approves := slices.ContainsFunc(token.Users, func(id collab.UserID) bool { return slices.Contains(policy.Approvers, id) })
		if approves && slices.Contains(token.Channels, r.room.Name()) {
			present++
		}
	}
	if present < max(1, policy.Quorum) {
		return collab.Refusal{Reason: needsSharedRoom, Name: r.room.Name()}
	}
	return nil
}
