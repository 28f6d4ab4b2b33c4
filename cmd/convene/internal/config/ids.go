package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ID names a person, room or group on one platform, as in slack:U123.
type ID string

// Platform returns "slack" or "discord".
func (id ID) Platform() string {
	platform, _, _ := strings.Cut(string(id), ":")
	return platform
}

// Native returns the id as its platform knows it.
func (id ID) Native() string {
	_, native, _ := strings.Cut(string(id), ":")
	return native
}

// idKind is what an ID stands for. Slack shows that in an id's first letter.
type idKind struct {
	noun          string
	slackInitials string
}

var (
	roomID   = idKind{"channel", "CGD"}
	personID = idKind{"user", "UW"}
	groupID  = idKind{"user group or role", "S"}

	idPattern = regexp.MustCompile(`^(slack:[A-Z][A-Z0-9]+|discord:\d+)$`)
)

func (l *loader) settleAccess() error {
	if l.Access.RunsPerPerson < 0 {
		return l.places.Errorf("access.runs_per_person", "must not be negative")
	}
	return cmp.Or(
		l.checkIDs("access.rooms", l.Access.Rooms, roomID),
		l.checkIDs("access.users", l.Access.Users, personID),
		l.checkIDs("access.approvers", l.Access.Approvers, personID),
		l.checkIDs("access.admins", l.Access.Admins, personID),
	)
}

func (l *loader) checkIDs(path string, ids []ID, kind idKind) error {
	for i, id := range ids {
		at := fmt.Sprintf("%s[%d]", path, i)
		if !idPattern.MatchString(string(id)) || id.Platform() == "slack" && !strings.Contains(kind.slackInitials, id.Native()[:1]) {
			return l.places.Errorf(at, "expected a platform and the id (not the name) of a %s, such as slack:%c123 or discord:123", kind.noun, kind.slackInitials[0])
		}
		if slices.Contains(ids[:i], id) {
			return l.places.Errorf(at, "%s is listed twice; remove one", id)
		}
	}
	return nil
}
