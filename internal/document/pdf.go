package document

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/ledongthuc/pdf"
)

const pdfSignature = "%PDF-"

// readPDF may crash or never return; see [pdfText].
func readPDF(data []byte) (string, error) {
	data = tidyPDF(data)
	file, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		if errors.Is(err, pdf.ErrInvalidPassword) || strings.Contains(err.Error(), "encryption") {
			return "", ErrEncrypted
		}
		return "", ErrDamaged
	}
	var (
		text          strings.Builder
		found, broken bool
	)
	for number := 1; number <= file.NumPage(); number++ {
		page, whole := pageText(file, number)
		found = found || page != ""
		if !whole {
			broken = true
			page += fmt.Sprintf("\n[Page %d could not be read in full.]", number)
		}
		if text.WriteString(page + "\n\n"); text.Len() > maxText {
			return "", errTooMuchText
		}
	}
	if broken && !found || file.NumPage() == 0 {
		return "", ErrDamaged
	}
	return strings.TrimSpace(text.String()), nil
}

// tidyPDF removes what viewers forgive and the library does not: bytes before
// the header or after the end, and a version later than 1.7.
func tidyPDF(data []byte) []byte {
	const header, end = "%PDF-1.7\n", "%%EOF"
	data = data[max(bytes.Index(data, []byte(pdfSignature)), 0):]
	if at := bytes.LastIndex(data, []byte(end)); at >= 0 {
		data = data[:at+len(end)]
	}
	copy(data, header)
	return data
}

// pageText keeps what it read before any fault, which the library reports by panicking.
func pageText(file *pdf.Reader, number int) (text string, whole bool) {
	var sheet sheet
	defer func() {
		whole = recover() == nil && whole
		text = strings.TrimSpace(sheet.text.String())
	}()
	page := file.Page(number)
	if contents := page.V.Key("Contents"); !contents.IsNull() {
		sheet.draw(contents, page.Resources(), pen{space: identity}, 0)
	}
	return "", !page.V.IsNull()
}

// font turns a string's bytes into text and a width.
type font struct {
	encoding     pdf.TextEncoding // nil if the font does not say what its glyphs mean
	codeBytes    int
	widths       map[int64]float64 // in thousandths of the font's size
	defaultWidth float64
}

func newFont(v pdf.Value) *font {
	described := pdf.Font{V: v}
	f := &font{encoding: described.Encoder(), codeBytes: 1, widths: map[int64]float64{}, defaultWidth: 500}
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

	if v.Key("Encoding").Name() != "UniGB-UCS2-H" && (v.Key("ToUnicode").IsNull() || v.Key("Encoding").Name() != "Identity-H") {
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
			for code := first; code <= min(next.Int64(), 0xffff); code++ {
				f.widths[code] = table.Index(i + 1).Float64()
			}
		}
	}
	return f
}

// measure returns a string's width as a multiple of the font's size, and its number of glyphs.
func (f *font) measure(raw string) (width, glyphs float64) {
	for ; len(raw) >= f.codeBytes; raw = raw[f.codeBytes:] {
		code := int64(raw[0])
		if f.codeBytes == 2 {
			code = code<<8 | int64(raw[1])
		}
		w, ok := f.widths[code]
		if !ok {
			w = f.defaultWidth
		}
		width, glyphs = width+w/1000, glyphs+1
	}
	return width, glyphs
}
