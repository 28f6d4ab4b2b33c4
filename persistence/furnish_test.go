package persistence_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/convene/convene/adapters/webchat"
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/board"
	"github.com/convene/convene/persistence"
)

// episode is a run with a row in every table that one can have. Each row that
// holds text has the word "secret-ID".
type episode struct {
	id             collab.RunID
	room           collab.Room   // general, by default
	head           string        // of its thread; its id, by default
	owner          collab.UserID // slack:alice, by default
	direct         bool
	started, ended time.Time // it is active if it has not ended
}

func (r *rig) furnish(e episode) (run *collab.Run) {
	r.t.Helper()
	e.room, e.head, e.owner = cmp.Or(e.room, general), cmp.Or(e.head, string(e.id)), cmp.Or(e.owner, "slack:alice")
	if e.started.IsZero() {
		e.started = noon
	}
	secret := "secret-" + string(e.id)
	quoted := json.RawMessage(`"` + secret + `"`)
	r.commit(func(tx *persistence.Tx) error {
		thread, err := tx.OpenThread(persistence.Thread{Room: e.room, Head: e.head, Name: secret, Direct: e.direct})
		if err != nil {
			return err
		}
		run = newRun(e.id)
		run.Room, run.Thread, run.Title, run.Owner.ID, run.StartedAt = e.room, thread.ID, secret, e.owner, e.started
		if e.id.Root() != e.id {
			run.Parent = e.id.Root()
		}
		if run.EndedAt = e.ended; !e.ended.IsZero() {
			run.Status = collab.Done
		}
		errs := []error{
			tx.AddRun(run),
			tx.SetWaits(e.id, []collab.UserID{e.owner}),
			tx.AddOutput(e.id, collab.Output{ID: 1, Text: secret}),
			tx.AddVersion(e.id, board.Entry{ID: 1, Rev: 1, Content: secret}),
			tx.AddJournalStep(e.id, 1, 0, quoted),
			tx.AddAudit(e.id, collab.Audited{Who: run.Owner.Person, Detail: secret}),
			tx.AddCalls(run, []persistence.Call{{Agent: secret, At: e.started, Input: 9, Output: 1, Cost: 0.1, Estimated: true}}),
			tx.AddSource(e.id, collab.Source{URL: "https://example.com/" + secret}),
			failure(tx.ReserveStart(secret, "digest")),
			tx.CompleteStart(secret, e.id),
			tx.AddLine(thread, persistence.Line{Message: "m-" + string(e.id), Speaker: persistence.ByPerson, User: e.owner, At: e.started, Text: secret}),
			tx.AddReading(e.room, "m-"+string(e.id), "a.txt", persistence.Reading{Text: secret}),
			tx.ChangeThread(thread.ID, func(t *persistence.Thread) { t.Summary.Text += " " + secret }),
			tx.NotePost(thread.ID, e.started),
			tx.SaveSettings(e.room, persistence.RoomSettings{Leader: "PM"}),
			tx.Heard(e.room, e.started),
		}
		item, err := tx.Enqueue(thread.ID, "panel "+string(e.id), quoted)
		errs = append(errs, err, tx.AddAnswer(run, item, "Writer", "answer to "+secret))
		if !run.Over() {
			errs = append(errs, tx.StartTurn(run, collab.TurnRef{ID: 1}))
		}
		return errors.Join(errs...)
	})
	at := e.started.UnixNano()
	check(r.t, r.Exec("UPDATE outbox SET created_at = ? WHERE subject = ?", at, "panel "+string(e.id)))
	check(r.t, r.Exec("UPDATE threads SET opened_at = ? WHERE id = ? AND opened_at > ?", at, run.Thread, at))
	return run
}

func (r *rig) remember(room collab.Room, text string) {
	r.t.Helper()
	passage := persistence.Passage{Name: "Ada", Text: text, Terms: []string{"heating", "pumps"}}
	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(tx.Shelve(persistence.NotesOf(room), passage), tx.Shelve(persistence.FilesOf(room), passage))
	})
}

// postOnWeb goes through the web chat itself, so that the records are as it writes them.
func (r *rig) postOnWeb(room collab.Room, thread chat.MessageID, only chat.UserID, text string) chat.MessageID {
	r.t.Helper()
	message := chat.Message{Text: text, Files: []chat.File{{Name: "a.txt", Data: fmt.Appendf(nil, "file of %s", text)}, {Name: "empty"}}}
	post := chat.Post{Place: chat.Place{Room: chat.Room(room), Thread: thread}, Message: message, For: only, Private: only != ""}
	_, err := r.web().Post(r.t.Context(), post)
	check(r.t, err)
	shown := must(r.web().Messages(r.t.Context(), post.Place, only, 1))
	return shown[0].ID
}

func (r *rig) web() *webchat.Platform { return webchat.New(webchat.Options{Storage: r.WebChat()}) }
