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
		sheet := readPage(file, number)
		page := strings.TrimSpace(sheet.text.String())
		found, broken = found || page != "", broken || sheet.broken
		if sheet.broken || sheet.illegible {
			page += fmt.Sprintf("\n[Page %d could not be read in full.]", number)
		}
		if text.WriteString(page + "\n\n"); text.Len() > maxText {
			return "", errTooMuchText
		}
	}
	switch {
	case found:
		return strings.TrimSpace(text.String()), nil
	case broken, file.NumPage() == 0:
		return "", ErrDamaged
	}
	return "", nil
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

// readPage keeps what it read before any fault, which the library reports by panicking.
func readPage(file *pdf.Reader, number int) (s *sheet) {
	s = &sheet{}
	defer func() { s.broken = recover() != nil || s.broken }()
	page := file.Page(number)
	s.broken = page.V.IsNull()
	if contents := page.V.Key("Contents"); !contents.IsNull() {
		s.draw(contents, page.Resources(), pen{space: identity}, 0)
	}
	return s
}
