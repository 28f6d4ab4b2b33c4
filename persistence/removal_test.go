package persistence_test

import (
	"context"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

var (
	secretWord = regexp.MustCompile(`secret-([a-z0-9-]+)`)
	blob       = regexp.MustCompile(`"([A-Za-z0-9+/]{16,}=*)"`)
)

// secrets lists the episodes of which any text is left, anywhere in the database.
func (r *rig) secrets() string {
	r.t.Helper()
	text := unpack(backup(r.t, r.address))
	for _, match := range blob.FindAllStringSubmatch(text, -1) {
		data, _ := base64.StdEncoding.DecodeString(match[1]) // it may be only a long word
		text += " " + string(data)
	}
	found := each(secretWord.FindAllStringSubmatch(text, -1), func(match []string) string { return match[1] })
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

func (r *rig) erase(e persistence.Erasure) persistence.Erased {
	r.t.Helper()
	return must(r.Erase(r.t.Context(), e))
}

func TestEveryTableIsReachedOrExempt(t *testing.T) {
	r := fresh(t)
	for _, room := range []collab.Room{general, design} {
		r.furnish(episode{id: collab.RunID(room.Channel), room: room, ended: noon})
		r.remember(room, "A note")
	}
	r.furnish(episode{id: "active", room: lounge})
	r.postOnWeb(design, "", "", "Hello")
	for table, rows := range r.Tables(t) {
		if declared, _, exempt := persistence.Fate(table); !declared {
			t.Errorf("%s: say in holdings.go how retention and erasure reach it, or why they need not", table)
		} else if !exempt && rows == 0 {
			t.Errorf("%s: have furnish add a row, so that its removal is tested", table)
		}
	}

	r.erase(persistence.Erasure{Room: "discord:lounge"})
	must(r.Expire(t.Context(), time.Now().Add(time.Hour)))
	for table, rows := range r.Tables(t) {
		// A claim to send lasts until the sender finds that there is nothing to.
		if _, lasts, _ := persistence.Fate(table); rows > 0 && !lasts && table != "claims" {
			t.Errorf("retention left %d rows in %s", rows, table)
		}
	}
	r.erase(persistence.Erasure{Room: "slack:general"})
	r.erase(persistence.Erasure{Room: "web:design"})
	for table, rows := range r.Tables(t) {
		if _, _, exempt := persistence.Fate(table); rows > 0 && !exempt {
			t.Errorf("erasure left %d rows in %s", rows, table)
		}
	}
}

func TestRetentionGoesByWhenARunEnded(t *testing.T) {
	r := fresh(t)
	cutoff := noon.AddDate(0, 1, 0)
	recent := cutoff.Add(time.Hour)
	for _, e := range []episode{
		{id: "old", ended: noon},
		{id: "active"},
		{id: "active-1", head: "active", ended: noon},
		{id: "slow", ended: recent},
		{id: "slow-1", head: "slow", ended: noon},
		{id: "new", started: recent, ended: recent},
		{id: "early", head: "long", ended: noon},
		{id: "later", head: "long", started: noon.Add(time.Hour), ended: noon.Add(time.Hour)},
		{id: "latest", head: "long", started: recent, ended: recent},
	} {
		r.furnish(e)
	}
	// A run that a command started has answers, but no line with a time before them.
	fresh := r.furnish(episode{id: "command", started: recent, ended: recent})
	check(t, r.Exec("DELETE FROM lines WHERE thread_id = ?", fresh.Thread))
	check(t, r.Exec("UPDATE threads SET opened_at = 1"))
	r.commit(func(tx *persistence.Tx) error { return tx.AddAnswer(fresh, 0, "Writer", "Still wanted") })
	whole := must(r.read().Lines("slack/T1/general/active"))

	equal(t, must(r.Expire(t.Context(), cutoff)).Rows["runs"], 3)
	// The last old answer in a long thread stays until the message after it is old too.
	equal(t, r.secrets(), "active active-1 command later latest new slow slow-1")
	equal(t, must(r.read().Lines("slack/T1/general/active")), whole)
	equal(t, len(must(r.read().Lines(fresh.Thread))), 1)
	equal(t, must(r.Expire(t.Context(), cutoff)).Rows, nil)

	must(r.Expire(t.Context(), recent.Add(time.Hour)))
	equal(t, r.secrets(), "active active-1")
}

func TestRetentionKeepsWhatTheConsoleStillShows(t *testing.T) {
	r := fresh(t)
	r.postOnWeb(design, r.postOnWeb(design, "", "", "secret-old"), "", "secret-older")
	waiting := r.postOnWeb(design, "", "", "secret-head")
	r.postOnWeb(design, waiting, "", "secret-gate")
	r.furnish(episode{id: "waiting", room: design, head: string(waiting)})
	answered := r.postOnWeb(design, "", "", "secret-answered")
	late := r.postOnWeb(design, answered, "", "secret-late")

	must(r.Expire(t.Context(), must(r.web().Message(t.Context(), chat.Room(design), "", late)).At))
	equal(t, r.secrets(), "answered gate head late waiting")
}

func TestErasingARoomLeavesEveryOther(t *testing.T) {
	r := fresh(t)
	for id, room := range map[collab.RunID]collab.Room{
		"gone": general, "longer": {Platform: "slack", Workspace: "T1", Channel: "general2"},
		"capital": {Platform: "slack", Workspace: "T1", Channel: "General"}, "discord": {Platform: "discord", Channel: "general"},
	} {
		r.furnish(episode{id: id, room: room})
		r.remember(room, "secret-"+string(id))
	}
	r.furnish(episode{id: "ended", ended: noon})
	r.postOnWeb(design, "", "", "secret-design")
	r.postOnWeb(collab.Room{Platform: "web", Channel: "other"}, "", "", "secret-other")

	before := r.Tables(t)
	foretold := r.erase(persistence.Erasure{Room: "slack:general", DryRun: true})
	equal(t, r.Tables(t), before)
	equal(t, r.erase(persistence.Erasure{Room: "slack:general"}), foretold)
	equal(t, []int64{foretold.Rows["runs"], int64(foretold.Active)}, []int64{2, 1})
	r.erase(persistence.Erasure{Room: "web:design"})
	equal(t, r.erase(persistence.Erasure{Room: "slack:%"}).Rows, nil)
	equal(t, r.secrets(), "capital discord longer other")
	equal(t, must(r.read().Search([]persistence.Shelf{persistence.NotesOf(general)}, []string{"pump"}, 5)), nil)
}

// listener is a bot that does nothing.
type listener struct{}

func (listener) Handle(context.Context, chat.Event) (chat.Response, error) {
	return chat.Response{}, nil
}

func TestErasingAPersonLeavesWhatIsOtherPeoples(t *testing.T) {
	r := fresh(t)
	const alice = "slack:alice"
	direct := collab.Room{Platform: "slack", Workspace: "T1", Channel: "D1"}
	r.furnish(episode{id: "own"})
	r.furnish(episode{id: "own-1", head: "own", ended: noon})
	r.furnish(episode{id: "dm", room: direct, direct: true})
	r.remember(direct, "secret-dm")
	r.furnish(episode{id: "apart", owner: "slack:alice2"})
	r.furnish(episode{id: "approved", owner: "slack:bob"})
	joined := r.furnish(episode{id: "joined", owner: "slack:bob"})
	r.commit(func(tx *persistence.Tx) error {
		aside := persistence.Line{Message: "aside", Speaker: persistence.ByPerson, User: alice, At: noon, Text: "secret-aside"}
		return errors.Join(
			tx.AddAudit("approved", collab.Audited{Who: collab.Person{ID: alice}}),
			tx.AddLine(persistence.Thread{ID: joined.Thread, Room: general}, aside),
			tx.AddReading(general, "aside", "b.txt", persistence.Reading{Text: "secret-aside"}),
			tx.ChangeThread(joined.Thread, func(t *persistence.Thread) { t.Summary.Text = "secret-aside" }),
			failure(tx.Enqueue(joined.Thread, "", []byte(`{"for":"slack:alice","text":"secret-whisper"}`))),
		)
	})

	web := r.web()
	go web.Run(t.Context(), nil, listener{}) //nolint:errcheck // It ends with the test.
	for person, text := range map[chat.UserID]string{alice: "secret-said", "slack:bob": "secret-bobs"} {
		seat := web.Seat(chat.Person{ID: person}, chat.Place{Room: chat.Room(design)})
		must(seat.Say(t.Context(), text, chat.File{Name: "a.txt", Data: []byte("The file of " + text)}))
	}
	r.postOnWeb(design, "", alice, "secret-private")
	r.postOnWeb(collab.Room{Platform: "web", Channel: "dm-" + alice}, "", "", "secret-web-dm")
	panel := r.postOnWeb(design, "", "", "secret-panel")
	r.postOnWeb(design, panel, "", "secret-answer")
	r.furnish(episode{id: "web", room: design, head: string(panel)})

	erased := r.erase(persistence.Erasure{Person: alice})
	equal(t, erased.Rows["runs"], 4)
	equal(t, erased.Shared, []collab.RunID{"approved", "joined"})
	equal(t, r.secrets(), "apart approved bobs joined")
	equal(t, len(must(r.read().Lines(joined.Thread))), 2)
}

func TestErasureCallsOffATurnThatIsUnderWay(t *testing.T) {
	r := fresh(t)
	r.furnish(episode{id: "a"})
	began, saved := make(chan struct{}), make(chan error, 1)
	r.start(persistence.Workers{
		Send: func(ctx context.Context, _ persistence.Claim) error { <-ctx.Done(); return ctx.Err() },
		Turn: func(ctx context.Context, claim persistence.Claim) error {
			close(began)
			<-ctx.Done()
			err := r.Update(t.Context(), func(tx *persistence.Tx) error { return tx.Hold(claim) })
			saved <- err
			return err
		},
	})
	receive(t, began)
	r.erase(persistence.Erasure{Room: "slack:general"})
	is(t, receive(t, saved), persistence.ErrClaimLost)
	r.settle()
}

func TestWorkloadCountsWhatIsOwed(t *testing.T) {
	r := fresh(t)
	equal(t, must(r.Workload(t.Context())), persistence.Workload{})
	r.furnish(episode{id: "a"})
	r.furnish(episode{id: "b", started: noon.Add(time.Hour), ended: noon.Add(time.Hour)})
	r.commit(func(tx *persistence.Tx) error { return tx.RemindAt(time.Now().Add(time.Hour), "a", 1) })
	equal(t, must(r.Workload(t.Context())), persistence.Workload{Backlog: persistence.Backlog{Posts: 2, Oldest: noon}, Turns: 1})
	r.commit(func(tx *persistence.Tx) error { return tx.RemindAt(time.Time{}, "a", 2) })
	equal(t, must(r.Workload(t.Context())).OldestJob.IsZero(), false)

	check(t, r.Writable(t.Context()))
	r.close()
	if r.Writable(t.Context()) == nil {
		t.Error("a closed database was written to")
	}
}
