package document

import (
	"strings"

	"github.com/ledongthuc/pdf"
)

const lastCode = 0xffff

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "\x00", "", "\ufffd", "")

// font turns a string's bytes into text and a width.
type font struct {
	meanings     map[int64]string // the font's own table, which the library often passes over
	encoding     pdf.TextEncoding // for codes that are not in it; nil if they could mean anything
	codeBytes    int
	widths       map[int64]float64 // in thousandths of the font's size
	defaultWidth float64
}

func newFont(v pdf.Value) *font {
	described := pdf.Font{V: v}
	f := &font{meanings: readMeanings(v), encoding: described.Encoder(), codeBytes: 1, widths: map[int64]float64{}, defaultWidth: 500}
	if v.Key("Subtype").Name() != "Type0" {
		scale := 1.0
		if own := v.Key("FontMatrix"); own.Len() > 0 {
			scale = 1000 * own.Index(0).Float64()
		}
		first := v.Key("FirstChar").Int64()
		for i, width := range described.Widths() {
			f.widths[first+int64(i)] = width * scale
		}
		return f
	}

	if v.Key("Encoding").Name() != "UniGB-UCS2-H" {
		f.encoding = nil
	}
	glyphs := v.Key("DescendantFonts").Index(0)
	f.codeBytes, f.defaultWidth = 2, 1000
	if width := glyphs.Key("DW"); !width.IsNull() {
		f.defaultWidth = width.Float64()
	}
	// W is a series of "first [widths]" and "first last width".
	for table, i := glyphs.Key("W"), 0; i < table.Len(); i += 2 {
		first, next := table.Index(i).Int64(), table.Index(i+1)
		for j := range next.Len() {
			f.widths[first+int64(j)] = next.Index(j).Float64()
		}
		if next.Kind() != pdf.Array {
			i++
			for code := first; code <= min(next.Int64(), lastCode); code++ {
				f.widths[code] = table.Index(i + 1).Float64()
			}
		}
	}
	return f
}

// read returns a string's text, and its width as a multiple of the font's size.
func (f *font) read(raw string) (text string, width float64, legible bool) {
	var out strings.Builder
	legible = true
	for ; len(raw) >= f.codeBytes; raw = raw[f.codeBytes:] {
		glyph := raw[:f.codeBytes]
		if meaning, ok := f.meanings[codeOf(glyph)]; ok {
			out.WriteString(meaning)
		} else if f.encoding != nil {
			out.WriteString(f.encoding.Decode(glyph))
		} else {
			legible = false
		}
		w, ok := f.widths[codeOf(glyph)]
		if !ok {
			w = f.defaultWidth
		}
		width += w / 1000
	}
	return ligatures.Replace(out.String()), width, legible
}

func codeOf(glyph string) (code int64) {
	for _, b := range []byte(glyph) {
		code = code<<8 | int64(b)
	}
	return code
}

// readMeanings reads a font's ToUnicode table, which is a PostScript program.
func readMeanings(font pdf.Value) map[int64]string {
	meanings, table := map[int64]string{}, font.Key("ToUnicode")
	if table.Kind() != pdf.Stream {
		return nil
	}
	pdf.Interpret(table, func(stack *pdf.Stack, operator string) {
		switch operator {
		case "findresource":
			stack.Push(font) // any dictionary will do for the "begin" that follows
			return
		case "endbfchar":
			for stack.Len() >= 2 {
				meaning := stack.Pop().TextFromUTF16()
				meanings[codeOf(stack.Pop().RawString())] = meaning
			}
		case "endbfrange":
			for stack.Len() >= 3 {
				target, last, first := stack.Pop(), codeOf(stack.Pop().RawString()), codeOf(stack.Pop().RawString())
				counted := []rune(target.TextFromUTF16()) // empty if the target is a list
				for code := first; code <= min(last, lastCode); code++ {
					if len(counted) == 0 {
						meanings[code] = target.Index(int(code - first)).TextFromUTF16()
						continue
					}
					meanings[code] = string(counted)
					counted[len(counted)-1]++
				}
			}
		}
		*stack = pdf.Stack{}
	})
	return meanings
}
