package chain_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/chain"
)

// A line is refused with a reason, or gives steps within the limit that read
// the same when written out again, and a request that is the end of the line.
func FuzzParseLine(f *testing.F) {
	f.Add("@A → B (x: y -> (z)) => [ Pause ] --> copy-editor: a -> b")
	f.Add("＠作家（写诗）→【暂停】－＞编辑：霜，雪")
	f.Add(strings.Repeat("A->", 24) + "A")
	f.Fuzz(func(t *testing.T, line string) {
		d, text, err := chain.ParseLine(line)
		if err != nil {
			if refusal, ok := errors.AsType[collab.Refusal](err); !ok || utf8.ValidString(line) && !utf8.ValidString(refusal.Name) {
				t.Fatalf("%#v", err)
			}
			return
		}
		if len(d.Steps) > 24 || d.Steps[0].Pause || !strings.HasSuffix(strings.TrimSpace(line), text) {
			t.Fatalf("%+v, %q", d.Steps, text)
		}
		ids := map[string]bool{}
		for _, step := range d.Steps {
			if step.ID != "" && ids[step.ID] {
				t.Fatalf("two steps are %q", step.ID)
			}
			ids[step.ID] = true
		}
		again, againText, err := chain.ParseLine(written(d) + ": " + text)
		if err != nil || written(again) != written(d) || againText != text {
			t.Fatalf("%q: %q became %q: %q, %v", written(d), text, written(again), againText, err)
		}
	})
}

func written(d chain.Definition) string {
	var steps []string
	for _, step := range d.Steps {
		if step.Pause {
			steps = append(steps, "[pause]")
		} else {
			steps = append(steps, step.Agent+" ("+step.Instruction+")")
		}
	}
	return strings.Join(steps, " -> ")
}
