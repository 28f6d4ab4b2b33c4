package debate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/convene/convene/collab/debate"
)

func TestBallots(t *testing.T) {
	for text, want := range map[string]string{
		"Position: SQLite\nConfidence: 80":                               "SQLite 80",
		"**POSITION:** _sqlite_.\r\n**Confidence**: **80%**":             "SQLite 80",
		"立场：ＳＱＬｉｔｅ。\n置信度：８０":                                             "SQLite 80",
		"- Final position: “Postgres”\n- Confidence level: about 0.9":    "PostgreSQL 90",
		"Position: SQLite, because PostgreSQL is more to run\n信心：7/10":   "SQLite 70",
		"Position: I would go with PostgreSQL | Confidence: 55/100":      "PostgreSQL 55",
		"## Position:\nC++\n## Confidence:\n0":                           "C++ 0",
		"```\nPosition: Use C\nConfidence: 1\n```":                       "C 1",
		"Position: C\nOn second thoughts:\nPosition: C++\nConfidence: 5": "C++ 5",
		"Position: SQLite\nConfidence: high":                             "SQLite",
		"Position: SQLite\nConfidence: 0-100":                            "SQLite",
		"Position: SQLite\nConfidence: 150":                              "SQLite",
		"Position: SQLite\nConfidence: -5":                               "SQLite",
		"## Position:\n\nC++\n\n## Confidence:\n\n60":                    "C++ 60",
		"Position: I still prefer Postgres\nConfidence: 60":              "PostgreSQL 60",
		"Position: SQLite with WAL\nConfidence: 60":                      "SQLite 60",
		"立场：我仍然支持 SQLite\n置信度：60":                                        "SQLite 60",
		"Position: PostgreSQL is overkill\nConfidence: 80":               "unreadable",
		"Position: Replace SQLite\nConfidence: 80":                       "unreadable",
		"Position: Move away from SQLite\nConfidence: 80":                "unreadable",
		"Position: SQLite, PostgreSQL\nConfidence: 80":                   "unreadable",
		"立场：淘汰 SQLite\n置信度：80":                                           "unreadable",
		"Position: Abstain":                                              "declined",
		"Position: not SQLite\nConfidence: 80":                           "unreadable",
		"Position: anything but SQLite\nConfidence: 80":                  "unreadable",
		"Position: SQLite or PostgreSQL\nConfidence: 80":                 "unreadable",
		"Position: MySQL\nConfidence: 80":                                "unreadable",
		"> Position: SQLite\n> Confidence: 80":                           "unreadable",
	} {
		entry := pair(t, "SQLite", "PostgreSQL", "C", "C++").say("Ada", "My case.\n\n"+text)
		got := entry.Position + string(entry.Abstention)
		if entry.Confidence != nil {
			got += fmt.Sprint(" ", *entry.Confidence)
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
		if strings.Contains(entry.Text, "```") {
			t.Errorf("%q leaves %q", text, entry.Text)
		}
	}
}

func TestQuotes(t *testing.T) {
	const invented, missing = string(debate.InventedQuote), string(debate.NoQuote)
	for text, want := range map[string]string{
		"> It's the **cheaper** one to run":                        "Ben",
		">“IT’S   the cheaper\n> one to run.”":                     "Ben",
		"> …cheaper one to run…":                                   "Ben",
		"> **Speaker A:** the cheaper one to run":                  "Ben",
		"> the cheaper one to run\n> — Speaker A":                  "Ben",
		"> the cheaper one to run (Speaker A, round 1)":            "Ben",
		"> 「运维成本 更低」":                                              "Ben",
		"> 运维成本更低\n> the cheaper one to run":                       "Ben Ben",
		"> as Ada will admit":                                      "Ben",
		"> Speaker A (round 1) argued: the cheaper one to run":     "Ben",
		"> [Speaker A]: the cheaper one to run":                    "Ben",
		"1. > the cheaper one to run":                              "Ben",
		"＞ 运维成本更低":                                                 "Ben",
		"```SELECT 1``` is all.\n> the cheaper one to run":         "Ben",
		"> unsafe at scale - 1.5 s a write":                        "Ben",
		"> safe at scale — 1.5 s":                                  invented,
		"> 5 s a write, and we can":                                invented,
		"> s a write, and we can":                                  invented,
		"> 适合我们的团队":                                                invented,
		"> the cheaper one to run (Speaker A knows this is a lie)": invented,
		"> the cheaper one to run — Speaker A was lying":           invented,
		"> the cheaper one to run\n\n- > and it never goes down":   "Ben " + invented,
		"> It's the dearer one to run":                             invented,
		"> It's the … one to run":                                  invented,
		"> Made up by somebody else":                               invented,
		"> the cheaper one to run\n\n> and it never goes down":     "Ben " + invented,
		"> Red is what users expect":                               missing,
		"> What now":                                               missing,
		"> one":                                                    missing,
		"Ben said that it's the cheaper one to run.":               missing,
		"```\n> It's the cheaper one to run\n```\nThat was code.":  missing,
	} {
		h := pair(t, "Red", "Green")
		h.say("Ada", voting("Red is what users expect.", "Red"))
		h.say("Ben", voting("It's the cheaper one to run, as Ada will admit. 而且运维成本更低。Red is unsafe at scale — 1.5 s a write, and we can't wait. 它不适合我们的团队。\n> Made up by somebody else", "Green"))
		entry := h.say("Ada", voting(h.Mask(text), "Red"))
		var got []string
		for _, quote := range entry.Quotes {
			got = append(got, quote.By)
		}
		for _, fault := range entry.Faults {
			got = append(got, string(fault))
		}
		if !slices.Equal(strings.Fields(strings.Join(got, " ")), strings.Fields(want)) || !slices.Equal(entry.SentBack, entry.Faults) {
			t.Errorf("%q gives %q after being sent back for %q, want %s", text, got, entry.SentBack, want)
		}
	}
}

func TestOptionsInATopic(t *testing.T) {
	for topic, want := range map[string]string{
		"Tabs or spaces?":                          "Tabs|spaces",
		"React vs. Vue vs Svelte":                  "React|Vue|Svelte",
		"Which queue: Kafka, NATS, or RabbitMQ?":   "Kafka|NATS|RabbitMQ",
		"SQLite versus PostgreSQL: which is best?": "SQLite|PostgreSQL",
		"数据库：自建还是托管？":                              "自建|托管",
		"Does free will exist?":                    "Yes|No",
		"我们应该涨价吗？":                                 "是|否",
		"Should we use SQLite or PostgreSQL?":      "",
		"SQLite or PostgreSQL for the ledger?":     "",
		"Should we ship or not?":                   "",
		"Go or go?":                                "",
		"如何判断是否该涨价？":                               "",
		"What is art?":                             "",
	} {
		d, err := debate.New(topic, nil, named("Ada", "Ben"), debate.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(d.Options, "|"); got != want || (d.OptionsFrom == debate.FromOpenings) != (want == "") {
			t.Errorf("%q gives %q from the %s, want %q", topic, got, d.OptionsFrom, want)
		}
	}
}

func TestOptionsInOpeningsMergeOnlyWhenPlainlyTheSame(t *testing.T) {
	positions := map[string]string{"Ada": "Use PostgreSQL", "Ben": "Postgres, for now", "Cy": "Postgres on RDS", "Di": "Not Postgres"}
	h := open(t, nil, named("Ada", "Ben", "Cy", "Di"), debate.Settings{})
	for speaker, position := range positions {
		h.say(speaker, voting("My case.", position))
	}
	if got, want := fmt.Sprint(h.Tally(1).Counts), "[{Postgres [Ada Ben]} {Not Postgres [Di]} {Postgres on RDS [Cy]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFindings(t *testing.T) {
	const text = "> Only a fool waits\n\nThe CEO says so, and that settles it."
	flags := func(rule, span string) string {
		return fmt.Sprintf(`{"flags": [{"type": %q, "quote": %q}]}`, rule, span)
	}
	for answer, want := range map[string]string{
		flags("appeal_to_authority", "The CEO says so"):                                 "appeal_to_authority",
		"Well {then}:\n```json\n" + flags("Hasty generalisation", "THE  ceo") + "\n```": "hasty_generalization",
		flags("Name-dropping", "The CEO"):                                               "name dropping",
		flags("appeal_to_authority", "The board says so"):                               "",
		flags("appeal_to_authority", ""):                                                "",
		flags("ad_hominem", "Only a fool waits"):                                        "",
		flags("red_herring", "The CEO says so"):                                         "",
		`{"flags": []}`:                                                                 "",
		`{"verdict": "fine"}`:                                                           "nonsense",
		`{"flags": ["ad_hominem"]}`:                                                     "nonsense",
		`{"flags": [`:                                                                   "nonsense",
		"":                                                                              "nonsense",
	} {
		findings, ok := debate.ReadFindings(answer, text, []debate.Rule{{Name: "name dropping"}})
		got := ""
		for _, finding := range findings {
			got += finding.Rule
		}
		if !ok {
			got = "nonsense"
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", answer, got, want)
		}
	}
}

func TestMask(t *testing.T) {
	h := open(t, []string{"Ada", "Rust"}, named("A", "B", "PM", "小明", "Ada"), debate.Settings{})
	label := func(name string) string { return h.Speaker(name).Label }
	got := h.Mask("@PM and A told B: RPM is up at 3 PM. 我同意小明。 Ada is safe, says @ada.")
	if want := fmt.Sprintf("%s and %s told %s: RPM is up at 3 PM. 我同意%s。 Ada is safe, says %s.", label("PM"), label("A"), label("B"), label("小明"), label("Ada")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPeopleSeeNamesForAListOfLabels(t *testing.T) {
	h := pair(t, "Red", "Green")
	ada, ben := strings.TrimPrefix(h.Speaker("Ada").Label, "Speaker "), strings.TrimPrefix(h.Speaker("Ben").Label, "Speaker ")
	said := fmt.Sprintf("Speakers %s and %s agree. 发言人%[1]s和%[2]s都同意。Speaker %[1]s and I do not.", ada, ben)
	if got, want := h.say("Ada", voting(said, "Red")).Text, "Ada and Ben agree. Ada和Ben都同意。Ada and I do not."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Markdown would show such a line inside the quote, under the mark that it was verified.
func TestTheLineAfterAQuoteIsSetApartFromIt(t *testing.T) {
	h := pair(t, "Red", "Green")
	h.say("Ada", voting("Red is what users expect.", "Red"))
	h.say("Ben", voting("Green is the cheaper one.", "Green"))
	entry := h.say("Ada", voting("> Green is the cheaper one\nonly on paper.", "Red"))
	if want := "> Green is the cheaper one\n\nonly on paper."; entry.Text != want {
		t.Errorf("got %q, want %q", entry.Text, want)
	}
}
