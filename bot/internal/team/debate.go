package team

import (
	"slices"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/debate"
)

// Debaters seats exactly the agents named in with, who must include those in
// cast. If with is empty it seats the cast, and default speakers up to three.
func (r Roster) Debaters(with, cast []string) ([]debate.Speaker, error) {
	named, err := r.Pick(with)
	if err != nil {
		return nil, err
	}
	needed, err := r.Pick(cast)
	if err != nil {
		return nil, err
	}
	if len(named) > 0 {
		for _, a := range needed {
			if _, ok := named.Find(a.Name); !ok {
				return nil, collab.Refusal{Reason: debate.NotSpeaker, Name: a.Name}
			}
		}
		return named.speakers(), nil
	}
	seated, defaults := needed.speakers(), debate.DefaultSpeakers(r.speakers())
	for _, speaker := range defaults {
		if len(seated) < len(defaults) && !slices.Contains(seated, speaker) {
			seated = append(seated, speaker)
		}
	}
	return seated, nil
}

func (t Team) speakers() []debate.Speaker {
	speakers := make([]debate.Speaker, len(t))
	for i, a := range t {
		speakers[i] = debate.Speaker{Name: a.Name, Role: a.Role}
	}
	return speakers
}
