package document

import (
	"math"
	"strings"

	"github.com/ledongthuc/pdf"
)

const (
	maxFormDepth = 8

	// The gaps that part words and lines, as multiples of the font's size.
	wordGap = 0.15
	lineGap = 0.6
)

// matrix is an affine transformation, in PDF's order.
type matrix [6]float64

var identity = shift(0, 0)

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

// pen is the part of the graphics state that places text.
type pen struct {
	space, line, at        matrix
	font                   *font
	size, leading, spacing float64
}

func (p *pen) moveLine(x, y float64) {
	p.line = shift(x, y).then(p.line)
	p.at = p.line
}

// sheet collects a page's text in the order drawn. A PDF often has positions
// in place of spaces and line ends, and the library's own text runs them together.
type sheet struct {
	text strings.Builder
	x, y float64 // where the last text ended

	broken    bool // it could not be read to its end
	illegible bool // a font does not say what some of its glyphs mean
}

func (s *sheet) draw(contents, resources pdf.Value, p pen, depth int) {
	var saved []pen
	fonts := map[string]*font{}
	pdf.Interpret(contents, func(stack *pdf.Stack, operator string) {
		var args [6]pdf.Value
		for stack.Len() > 0 {
			last := min(stack.Len(), len(args)) - 1
			args[last] = stack.Pop()
		}
		var numbers matrix
		for i, arg := range args {
			numbers[i] = arg.Float64()
		}
		switch operator {
		case "q":
			saved = append(saved, p)
		case "Q":
			if last := len(saved) - 1; last >= 0 {
				p, saved = saved[last], saved[:last]
			}
		case "cm":
			p.space = numbers.then(p.space)
		case "BT":
			p.line, p.at = identity, identity
		case "Tm":
			p.line, p.at = numbers, numbers
		case "TD":
			p.leading = -numbers[1]
			fallthrough
		case "Td":
			p.moveLine(numbers[0], numbers[1])
		case "T*":
			p.moveLine(0, -p.leading)
		case "TL":
			p.leading = numbers[0]
		case "Tc":
			p.spacing = numbers[0]
		case "Tf":
			name := args[0].Name()
			if fonts[name] == nil {
				fonts[name] = newFont(resources.Key("Font").Key(name))
			}
			p.font, p.size = fonts[name], numbers[1]
		case "'", `"`:
			p.moveLine(0, -p.leading)
			s.show(&p, args[0].RawString()+args[2].RawString())
		case "Tj":
			s.show(&p, args[0].RawString())
		case "TJ":
			for i := range args[0].Len() {
				item := args[0].Index(i) // a string or a shift
				s.show(&p, item.RawString())
				p.at = shift(-item.Float64()/1000*p.size, 0).then(p.at)
			}
		case "Do":
			if form := resources.Key("XObject").Key(args[0].Name()); form.Key("Subtype").Name() == "Form" && depth < maxFormDepth {
				own := form.Key("Resources")
				if own.IsNull() {
					own = resources
				}
				s.draw(form, own, p, depth+1)
			}
		}
	})
}

func (s *sheet) show(p *pen, raw string) {
	if raw == "" || p.font == nil {
		return
	}
	text, width, legible := p.font.read(raw)
	s.illegible = s.illegible || !legible
	start := p.at.then(p.space)
	// The gap since the last text, along the writing and across it.
	dx, dy, unit := start[4]-s.x, start[5]-s.y, (start[0]*start[0]+start[1]*start[1])*p.size
	along, across := (dx*start[0]+dy*start[1])/unit, (dy*start[0]-dx*start[1])/unit
	switch {
	case math.Abs(across) > lineGap:
		s.text.WriteByte('\n')
	case along > wordGap && !strings.HasPrefix(text, " ") && !strings.HasSuffix(s.text.String(), " "):
		s.text.WriteByte(' ')
	}
	s.text.WriteString(text)

	glyphs := float64(len(raw) / p.font.codeBytes)
	p.at = shift(width*p.size+glyphs*p.spacing, 0).then(p.at)
	end := p.at.then(p.space)
	s.x, s.y = end[4], end[5]
}
