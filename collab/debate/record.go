package debate

import (
	"slices"
	"time"

	"github.com/convene/convene/collab"
)

// recordFormat changes only when a field of a [Record] changes its meaning.
const recordFormat = 1

// Record is a whole debate with its texts, for people to check. Its JSON is a
// documented format.
type Record struct {
	Format      int           `json:"format"`
	Run         collab.RunID  `json:"run"`
	Topic       string        `json:"topic"`
	AskedBy     collab.Person `json:"asked_by"`
	StartedAt   time.Time     `json:"started_at"`
	Settings    Settings      `json:"settings"`
	Options     []string      `json:"options"`
	OptionsFrom Source        `json:"options_from"`
	Speakers    []Speaker     `json:"speakers"`

	Ending
	Level    Level    `json:"level"`
	Decision string   `json:"decision,omitempty"` // the consensus, or a person's pick
	Choices  []Choice `json:"choices,omitempty"`
	Tokens   int      `json:"tokens"`
	Blind    Tally    `json:"blind_tally"`
	Final    Tally    `json:"final_tally"`
	Rounds   []Round  `json:"rounds"`
}

// Round is one round of a [Record].
type Round struct {
	Number  int       `json:"number"`
	Turns   []Entry   `json:"turns"`
	Remarks []Passage `json:"remarks,omitempty"`
	Tally   Tally     `json:"tally"`
}

// Passage is someone's words.
type Passage struct {
	By   string `json:"by,omitempty"` // empty for a quote that nobody said
	Text string `json:"text"`
}

// Entry is an [Argument] with its texts, and with names in place of labels.
type Entry struct {
	Round      int        `json:"round"`
	Speaker    string     `json:"speaker"`
	Assigned   Assignment `json:"assigned,omitzero"`
	Text       string     `json:"text,omitempty"`
	Position   string     `json:"position,omitempty"`
	Confidence *int       `json:"confidence,omitempty"`
	Abstention Abstention `json:"abstention,omitempty"`
	Failure    string     `json:"failure,omitempty"`
	Quotes     []Passage  `json:"quotes,omitempty"`
	Faults     []Fault    `json:"faults,omitempty"`
	SentBack   []Fault    `json:"sent_back,omitempty"`
	Draft      string     `json:"draft,omitempty"`
	MovedFrom  string     `json:"moved_from,omitempty"`
	MovedBy    Passage    `json:"moved_by,omitzero"`
	Assessed   bool       `json:"assessed"`
	Flags      []Finding  `json:"flags,omitempty"`
	Score      Score      `json:"score,omitzero"`

	side string
}

// Prose is an entry's own words, without what it quotes.
func (e Entry) Prose() string {
	_, prose := splitQuotes(e.Text)
	return prose
}

// Entry reads the texts of one argument.
func (d *Debate) Entry(records collab.Records, index int) Entry {
	a := d.Arguments[index]
	read := func(id collab.OutputID) collab.Output {
		if id == 0 {
			return collab.Output{}
		}
		return records.Output(id)
	}
	text := func(id collab.OutputID) string { return d.unmask(read(id).Text) }
	entry := Entry{
		Round: a.Round, Speaker: a.Speaker, Assigned: a.Assigned, Text: text(a.Text), side: a.side(),
		Position: a.Position, Confidence: a.Confidence, Abstention: a.Abstention, Failure: text(a.Failure),
		Faults: a.Faults, SentBack: a.SentBack, Draft: text(a.Draft), MovedFrom: a.MovedFrom, Assessed: a.Assessed, Score: a.Score,
	}
	for _, q := range a.Quotes {
		quote := Passage{By: read(q.Source).Author, Text: text(q.Text)}
		if entry.Quotes = append(entry.Quotes, quote); q.Text == a.MovedBy {
			entry.MovedBy = quote
		}
	}
	for _, flag := range a.Flags {
		entry.Flags = append(entry.Flags, Finding{Rule: flag.Rule, Span: text(flag.Span), Reason: text(flag.Reason)})
	}
	return entry
}

// Record reads the debate as it stands, which may be before its end.
func (d *Debate) Record(run *collab.Run, records collab.Records) Record {
	r := Record{
		Format: recordFormat, Run: run.ID, Topic: d.Topic, AskedBy: run.Owner.Person, StartedAt: run.StartedAt.UTC(),
		Settings: d.Settings, Options: append([]string{}, d.Options...), OptionsFrom: d.OptionsFrom, Speakers: d.Speakers,
		Ending: d.Ending, Choices: d.Choices, Tokens: run.Tokens, Blind: d.Tally(1), Final: d.Tally(d.Round), Decision: d.Decision(),
	}
	r.Level = d.Level(r.Final)
	if r.Status == "" && run.Over() {
		r.Status = Stopped
	} else if r.Status == "" {
		r.Status = Running
	}
	for number := 1; number <= d.Round; number++ {
		r.Rounds = append(r.Rounds, Round{Number: number, Turns: []Entry{}, Tally: d.Tally(number)})
	}
	for i, a := range d.Arguments {
		if round := &r.Rounds[a.Round-1]; a.Stage != Writing {
			round.Turns = append(round.Turns, d.Entry(records, i))
		}
	}
	for _, remark := range d.Remarks {
		round, said := &r.Rounds[remark.Round-1], records.Output(remark.Text)
		round.Remarks = append(round.Remarks, Passage{By: said.Author, Text: said.Text})
	}
	return r
}

// Decision is the option that won by consensus or that a person picked, if any.
func (d *Debate) Decision() string {
	if d.Ending.Status == Consensus {
		leader, _ := d.Tally(d.Round).Leader()
		return leader.Option
	}
	if len(d.Choices) > 0 {
		return d.Choices[len(d.Choices)-1].Option
	}
	return ""
}

func (r Record) where(keep func(Entry) bool) (entries []Entry) {
	for _, round := range r.Rounds {
		for _, entry := range round.Turns {
			if keep(entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// Moves lists the changes of position.
func (r Record) Moves() []Entry { return r.where(func(e Entry) bool { return e.MovedFrom != "" }) }

// Best finds the argument that makes the most of an option, and the later of equals.
func (r Record) Best(option string) (best Entry, found bool) {
	for _, entry := range r.where(func(e Entry) bool { return optionKey(e.side) == optionKey(option) && e.Prose() != "" }) {
		if !found || entry.Score.merit() >= best.Score.merit() {
			best, found = entry, true
		}
	}
	return best, found
}

// Dissent lists the last turn of each speaker who ended against the leading
// option. Where none leads, every vote is a dissent from some other.
func (r Record) Dissent() (entries []Entry) {
	leader, _ := r.Final.Leader()
	for _, speaker := range r.Speakers {
		turns := r.where(func(e Entry) bool { return e.Speaker == speaker.Name })
		if last := len(turns) - 1; last >= 0 && !slices.Contains([]string{"", leader.Option}, turns[last].Position) {
			entries = append(entries, turns[last])
		}
	}
	return entries
}
