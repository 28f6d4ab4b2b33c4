package bot_test

import (
	"testing"
	"time"

	"github.com/convene/convene/bot"
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/internal/testdb"
)

func TestAMessageThatTripsABugIsRejectedAlone(t *testing.T) {
	t.Parallel()
	platform := new(void)
	m := newMill(t, testdb.New(t), bot.Model{Model: modelFunc(terse)}, platform)
	response, err := m.handler.Handle(t.Context(), chat.Said{
		Origin: chat.Origin{
			Place: chat.Place{Room: chat.Room{Platform: "slack", Workspace: "team", Channel: "general"}},
			From:  chat.Person{ID: "slack:alice", Standing: chat.Member},
		},
		ID: "garbled", At: time.Now(), Text: "@Convene",
		Mentions: []chat.Mention{{Bot: true, End: 999}}, // past the end of the text
	})
	if chat.FailureOf(err) != chat.Rejected || response.Private == nil {
		t.Errorf("the response was %v, with the error %v", response, err)
	}
	m.say("general", "@Writer a launch note")
	m.settle()
	if posts := platform.posts.Load(); posts != 1 {
		t.Errorf("the next message led to %d posts", posts)
	}
}
