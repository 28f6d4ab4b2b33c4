package persistence_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/board"
	"github.com/convene/convene/persistence"
)

func TestOutputsBelongToTheirRun(t *testing.T) {
	r := fresh(t)
	long := collab.Output{ID: 1, Author: "Writer", Text: strings.Repeat("A long report. ", 50_000)}
	short := collab.Output{ID: 1, Author: "Editor", Text: "Too long."}
	r.commit(func(tx *persistence.Tx) error { return errors.Join(tx.AddOutput("a", long), tx.AddOutput("b", short)) })
	equal(t, r.read().Records("b").Output(1), short)

	records := r.read().Records("a")
	equal(t, records.Output(1), long)
	check(t, records.Err())
	records.Output(2)
	is(t, records.Err(), persistence.ErrNotFound)
}

func TestBoardKeepsEveryVersion(t *testing.T) {
	r := fresh(t)
	plan1 := board.Entry{ID: 1, Rev: 1, At: noon, Type: board.Plan, Content: "Ask around."}
	task := board.Entry{ID: 2, Rev: 2, At: noon, Type: board.Task, Progress: new(0)}
	plan2 := board.Entry{ID: 1, Rev: 3, At: noon, Type: board.Plan, Content: "Measure."}
	other := board.Entry{ID: 1, Rev: 1, At: noon, Type: board.Requirement}
	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(tx.AddVersion("b", other), tx.AddVersion("a", plan1), tx.AddVersion("a", task), tx.AddVersion("a", plan2))
	})

	records := r.read().Records("a")
	equal(t, records.Board(), board.Board{plan2, task})
	for rev, want := range []board.Board{nil, {plan1}, {plan1, task}, {plan2, task}} {
		equal(t, records.BoardAt(rev), want)
	}
	equal(t, records.Versions(board.Board{plan2}), board.Board{plan1, plan2})
	equal(t, records.Versions(nil), nil)
	check(t, records.Err())
	equal(t, r.read().Records("b").Board(), board.Board{other})
}

func TestAuditIsInTheOrderWritten(t *testing.T) {
	r := fresh(t)
	start := collab.Audited{At: noon, Who: collab.Person{ID: "slack:alice"}, What: "start"}
	approve := collab.Audited{At: noon.Add(-1), What: "approve", Detail: "by a slower clock"}
	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(tx.AddAudit("a", start), tx.AddAudit("b", start), tx.AddAudit("a", approve))
	})
	equal(t, must(r.read().Audit("a")), []collab.Audited{start, approve})
}

func TestJournalTakesEachStepOnce(t *testing.T) {
	r := fresh(t)
	add := func(run collab.RunID, turn, step int, text string) error {
		return r.Update(t.Context(), func(tx *persistence.Tx) error { return tx.AddJournalStep(run, turn, step, quote(text)) })
	}
	check(t, errors.Join(add("a", 1, 0, "call"), add("a", 2, 0, "next turn"), add("b", 1, 0, "other run"), add("a", 1, 1, "result")))
	if add("a", 1, 1, "another result") == nil {
		t.Error("a step was written twice")
	}
	equal(t, each(must(r.read().Journal("a", 1)), unquote), []string{"call", "result"})
	equal(t, must(r.read().Journal("a", 3)), nil)
}

func TestRoomSettingsAreReplacedWhole(t *testing.T) {
	r := fresh(t)
	for _, settings := range []persistence.RoomSettings{{Members: []string{"PM", "Ada"}, Leader: "Ada"}, {Leader: "PM"}} {
		r.commit(func(tx *persistence.Tx) error { return tx.SaveSettings(general, settings) })
		equal(t, must(r.read().Settings(general)), settings)
	}
	equal(t, must(r.read().Settings(lounge)), persistence.RoomSettings{})
}

func TestGroupsBelongToTheirWorkspace(t *testing.T) {
	r := fresh(t)
	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(tx.AddGroup("discord", "G1", "discord:1", "PM"), tx.AddGroup("discord", "G2", "discord:2", "Ada"))
	})
	equal(t, must(r.read().Groups("discord", "G1")), map[string]string{"discord:1": "PM"})
	equal(t, must(r.read().Groups("slack", "G1")), nil)
}

func quote(text string) json.RawMessage { return must(json.Marshal(text)) }

func unquote(body json.RawMessage) (text string) {
	err := json.Unmarshal(body, &text)
	return must(text, err)
}
