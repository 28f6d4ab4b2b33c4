package bot

import (
	"slices"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
)

// Access narrows who may use Convene. Ids carry their platform, as in "slack:U123".
type Access struct {
	Rooms  []string      // channels; none means all. Direct messages go by Users alone.
	Users  []chat.UserID // none means every full member
	Admins []chat.UserID // none means the platform's administrators
}

// admits reports whether someone may use Convene where they are.
func (b *Bot) admits(origin chat.Origin) bool {
	from := origin.From
	switch {
	case from.Standing == chat.App || from.Standing == chat.Self || !b.serves(origin):
		return false
	case origin.Place.Platform == webPlatform:
		return from.Standing == chat.Member // they came in with a token
	case slices.Contains(b.access.Users, from.ID), slices.Contains(b.access.Admins, from.ID):
		return true
	case slices.Contains(b.view.Policy.Approvers, collab.UserID(from.ID)):
		return true
	}
	return len(b.access.Users) == 0 && from.Standing == chat.Member
}

func (b *Bot) serves(origin chat.Origin) bool {
	room := origin.Place.Room
	return origin.Direct || room.Platform == webPlatform || len(b.access.Rooms) == 0 || slices.Contains(b.access.Rooms, room.Platform+":"+room.Channel)
}

func (b *Bot) actor(person chat.Person) collab.Actor {
	admin := person.Admin
	if len(b.access.Admins) > 0 {
		admin = slices.Contains(b.access.Admins, person.ID)
	}
	id := collab.UserID(person.ID)
	return collab.Actor{Person: collab.Person{ID: id, Name: person.Name}, Admin: admin || id == collab.Operator}
}

// needsSharedRoom is the reason for refusing a run whose web room is closed to its approvers.
const needsSharedRoom collab.Reason = "needs_shared_room"

// approversCanCome refuses a room in which a gate could never be passed.
func (r *request) approversCanCome() error {
	policy := r.view.Policy
	switch {
	case policy.Alone(r.who.ID):
		return nil
	case r.Direct:
		return collab.Refusal{Reason: collab.NeedsChannel}
	case r.room.Platform != webPlatform:
		return nil
	}
	present := 0
	for _, token := range r.tokens {
		approves := slices.ContainsFunc(token.IDs, func(id chat.UserID) bool { return slices.Contains(policy.Approvers, collab.UserID(id)) })
		if approves && slices.Contains(token.reach().Channels, roomName(r.room)) {
			present++
		}
	}
	if present < max(1, policy.Quorum) {
		return collab.Refusal{Reason: needsSharedRoom, Name: roomName(r.room)}
	}
	return nil
}

// policy adds what the tokens say of who is who.
func (o Options) policy() collab.Policy {
	policy := o.Gates
	policy.SamePerson = slices.Clone(policy.SamePerson)
	for _, token := range o.Tokens {
		policy.SamePerson = append(policy.SamePerson, token.reach().Users)
	}
	return policy
}
