package view

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

func thousands(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// spent is empty until something has been.
func (v *View) spent(s collab.Spending) string {
	if s.Tokens == 0 {
		return ""
	}
	text := v.Fill("usage_report.tokens", args{"Tokens": thousands(s.Tokens)})
	switch {
	case s.Cost >= 0.01:
		text += fmt.Sprintf(", $%.2f", s.Cost)
	case s.Cost > 0:
		text += fmt.Sprintf(", $%.4f", s.Cost)
	}
	if s.Estimated {
		text += v.Say("usage_report.estimated")
	}
	return text
}

// UsageReport is what was spent over some days.
type UsageReport struct {
	Days       int
	Everywhere bool // it covers every room, not just this one
	Today      collab.Spending
	DayCap     int
	By         map[persistence.Facet][]persistence.Usage
}

// Usage breaks spending down by agent, room and day.
func (v *View) Usage(report UsageReport) chat.Message {
	const rows = 15
	card := chat.Message{Title: v.Fill("usage_report.title", args{"Days": report.Days}), Text: v.Say("usage_report.this_room")}
	if report.Everywhere {
		card.Text = v.Say("usage_report.everywhere")
	}
	if report.DayCap > 0 {
		card.Footer = v.Fill("usage_report.today", args{"Tokens": thousands(report.Today.Tokens), "Cap": thousands(report.DayCap)})
	}
	for _, facet := range []persistence.Facet{persistence.PerAgent, persistence.PerRoom, persistence.PerDay} {
		usage := report.By[facet]
		text := lines(mapped(usage[:min(rows, len(usage))], func(u persistence.Usage) string {
			return "- " + joinDots(v.facetName(facet, u.Name), v.spent(u.Spending), v.Fill("usage_report.calls", args{"Count": u.Calls}))
		})...)
		if len(usage) > rows {
			text = lines(text, "- "+v.Fill("usage_report.more", args{"More": len(usage) - rows}))
		} else if text == "" {
			text = v.Say("board.empty")
		}
		card.Sections = append(card.Sections, chat.Section{Title: v.Say("usage_report.by_" + string(facet)), Text: text})
	}
	return card
}

func (v *View) facetName(facet persistence.Facet, name string) string {
	switch {
	case facet == persistence.PerRoom && name == "":
		return bold(v.Say("usage_report.direct"))
	case facet == persistence.PerRoom:
		return code(name)
	case name == "":
		return bold(v.Say("usage_report.no_agent"))
	}
	return bold(name)
}

// Memory lists what agents remember in a room, with the numbers that forget takes.
func (v *View) Memory(notes []persistence.Passage) chat.Message {
	if len(notes) == 0 {
		return Text(v.Say("memory.none"))
	}
	return chat.Message{Title: v.Say("memory.title"), Footer: v.Say("memory.hint"), Text: lines(mapped(notes, func(note persistence.Passage) string {
		return "- " + joinDots(code(strconv.FormatInt(note.ID, 10)), Literal(note.Text), Literal(note.Name))
	})...)}
}

// Knowledge lists the files that were added in a room, and counts those that all rooms share.
func (v *View) Knowledge(files map[string]string, shared int) chat.Message {
	text := lines(mapped(slices.Sorted(maps.Keys(files)), func(name string) string { return "- " + code(name) })...)
	return chat.Message{Title: v.Say("knowledge.title"), Text: paragraphs(text, v.Fill("knowledge.shared", args{"Files": shared}), v.Say("knowledge.hint"))}
}

// About fills a short notice that concerns one named thing.
func (v *View) About(id, by, name string) chat.Message {
	return Text(v.Fill(id, args{"Name": Literal(by), "Code": code(clip(name, 600))}))
}

// Unread names a file that could not be read, with the reason.
func (v *View) Unread(name, problem string) chat.Message {
	return Text(v.Fill("unread.file", args{"Code": code(clip(name, 200)), "Reason": v.Say("unread." + problem)}))
}
