package chain

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/convene/convene/collab"
)

// The reasons for refusing a line. Name is the text at which reading stopped.
const (
	noStep         collab.Reason = "chain_no_step"
	noArrow        collab.Reason = "chain_no_arrow"
	unclosed       collab.Reason = "chain_unclosed"
	unknownMarker  collab.Reason = "chain_unknown_marker"
	misplacedPause collab.Reason = "chain_misplaced_pause"
	tooManySteps   collab.Reason = "chain_too_long" // Name is the limit
)

var (
	arrow  = regexp.MustCompile(`^(?:[-－—–=＝]+[>＞]|[→⟶⇒➡]\x{fe0f}?)`)
	agent  = regexp.MustCompile(`^[@＠]?([\pL\pM\pN]+(?:[-_.][\pL\pM\pN]+)*)`)
	marker = regexp.MustCompile(`^[\[【［]\s*([^\]】］\n]*?)\s*[\]】］]`)
	// stepLike is a mention, or a word in brackets that is neither a link nor the start of a sentence.
	stepLike = regexp.MustCompile(`^(?:[@＠]|[\[【［]\s*\pL+\s*[\]】］]\s*(?:[-－—–=＝→⟶⇒➡:：]|$))`)
	colon    = regexp.MustCompile(`^[:：]`)
)

// cursor is the part of a line that has yet to be read.
type cursor string

// take reads a match, and returns its last group.
func (c *cursor) take(pattern *regexp.Regexp) (string, bool) {
	m := pattern.FindStringSubmatch(c.rest())
	if m == nil {
		return "", false
	}
	*c = cursor(c.rest()[len(m[0]):])
	return m[len(m)-1], true
}

func (c *cursor) rest() string { return strings.TrimSpace(string(*c)) }

func (c *cursor) refuse(reason collab.Reason) error {
	const shown = 30
	line, _, _ := strings.Cut(c.rest(), "\n")
	if runes := []rune(line); len(runes) > shown {
		line = string(runes[:shown]) + "…"
	}
	return collab.Refusal{Reason: reason, Name: line}
}

// ParseLine reads a chain as people type it, and the text after its colon:
//
//	Writer -> [pause] -> Translator (into English): a poem about frost
func ParseLine(line string) (d Definition, text string, err error) {
	c := cursor(line)
	for more := true; more; _, more = c.take(arrow) {
		step, err := c.step()
		switch n := len(d.Steps); {
		case err != nil:
			return d, "", err
		case step.Pause && (n == 0 || d.Steps[n-1].Pause):
			return d, "", collab.Refusal{Reason: misplacedPause}
		case n == maxSteps:
			return d, "", collab.Refusal{Reason: tooManySteps, Name: strconv.Itoa(maxSteps)}
		}
		d.Steps = append(d.Steps, step)
	}
	if _, ok := c.take(colon); !ok && c.rest() != "" {
		return d, "", c.refuse(noArrow)
	}
	d.Complete()
	return d, c.rest(), nil
}

func (c *cursor) step() (Step, error) {
	if word, ok := c.take(marker); ok {
		if !strings.EqualFold(word, "pause") && word != "暂停" {
			return Step{}, collab.Refusal{Reason: unknownMarker, Name: "[" + word + "]"}
		}
		return Step{Pause: true}, nil
	}
	name, ok := c.take(agent)
	if !ok {
		return Step{}, collab.Refusal{Reason: noStep}
	}
	instruction, err := c.bracketed()
	return Step{Agent: name, Instruction: instruction}, err
}

// bracketed reads an instruction, which may hold arrows, colons and brackets of its own.
func (c *cursor) bracketed() (string, error) {
	rest, depth, start := c.rest(), 0, 0
	for i, r := range rest {
		switch {
		case r == '(' || r == '（':
			if depth++; i == 0 {
				start = len(string(r))
			}
		case i == 0:
			return "", nil
		case r == ')' || r == '）':
			if depth--; depth == 0 {
				*c = cursor(rest[i+len(string(r)):])
				return strings.TrimSpace(rest[start:i]), nil
			}
		}
	}
	if depth > 0 {
		return "", c.refuse(unclosed)
	}
	return "", nil
}

// IsLine reports whether a text was meant as a chain, well formed or not: it
// opens with a step and an arrow, and what follows is not just prose. recognise
// says whether a name is an agent's, and whether it is close to one.
func IsLine(text string, recognise func(name string) (exact, near bool)) bool {
	c := cursor(text)
	// known reads a step, and reports whether it could be nothing else.
	known := func(first bool) bool {
		mentioned := strings.IndexAny(c.rest(), "@＠") == 0
		step, err := c.step()
		if err != nil || mentioned || step.Pause {
			return err == nil
		}
		exact, near := recognise(step.Agent)
		return exact || near && !first && (c.rest() == "" || colon.MatchString(c.rest()))
	}
	if !known(true) {
		return false
	}
	// Any name may lie between two steps that leave no doubt.
	for _, more := c.take(arrow); more; _, more = c.take(arrow) {
		if rest := c.rest(); rest == "" || stepLike.MatchString(rest) || arrow.MatchString(rest) || colon.MatchString(rest) || known(false) {
			return true
		}
	}
	return false
}
