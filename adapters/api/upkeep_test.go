package api_test

import (
	"testing"

	"github.com/convene/convene/bot"
)

func TestUpkeepIsTheOperatorsAlone(t *testing.T) {
	o := newOffice(t)
	o.collabInSlack(o.slack.Channel(), "Plan the offsite")
	_, err := o.as(alice).Erase(o.ctx, bot.Erasure{Room: o.room})
	o.refused(err, bot.Forbidden, "only_operator")
	_, err = o.as(alice).Parked(o.ctx)
	o.refused(err, bot.Forbidden, "only_operator")
	_, err = o.as(alice).Resend(o.ctx, bot.Resending{All: true})
	o.refused(err, bot.Forbidden, "only_operator")

	for _, vague := range []bot.Erasure{{}, {Room: "slack"}, {Room: "slack:"}, {Room: o.room, Person: "slack:U1"}} {
		_, err = o.as(operator).Erase(o.ctx, vague)
		o.refused(err, bot.Invalid, "bad_erasure")
	}
	same(o, "the runs", o.titles(operator, bot.RunFilter{}), "Plan the offsite")
	_, err = o.as(operator).Erase(o.ctx, bot.Erasure{Room: o.room})
	o.must(err)
	same(o, "the runs", o.titles(operator, bot.RunFilter{}))
}

func TestARoomInAnotherWorkspaceIsRefused(t *testing.T) {
	o := newOffice(t)
	o.collabInSlack(o.slack.Channel(), "Plan the offsite")
	_, err := o.as(operator).Start(o.ctx, bot.Start{Kind: "project", Text: "Plan another", Room: "slack:ELSEWHERE/C404"})
	o.refused(err, bot.Invalid, "unplaced_room")
}
