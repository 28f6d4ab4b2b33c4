package chat

import (
	"context"
	"time"
)

// Archive is a Platform on which people can talk while Convene is not listening.
type Archive interface {
	// Between returns the messages that others sent in a place between two
	// times, exclusive, oldest first. A zero before is now. If there are too
	// many for one call it returns the latest, and rest is the next call's before.
	Between(ctx context.Context, place Place, after, before time.Time) (messages []Said, rest time.Time, err error)
}

// ThreadIndex is an Archive that can tell which threads have news, at less cost
// than reading each.
type ThreadIndex interface {
	// Replied goes through a room's messages as Between does, and returns those
	// whose threads have had a reply since a time.
	Replied(ctx context.Context, room Room, since, after, before time.Time) (heads []MessageID, rest time.Time, err error)
}

// StrayFinder is a Streamer whose previews outlive the process that began them.
type StrayFinder interface {
	// Strays lists the unfinished previews in the post's place, under its
	// persona, that are later than after.
	Strays(ctx context.Context, post Post, after time.Time) ([]Draft, error)
}
