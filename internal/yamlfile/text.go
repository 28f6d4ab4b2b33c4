package yamlfile

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errEncoding = errors.New("the file is not UTF-8 text; save it as UTF-8")
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Text returns a file's content as UTF-8 with Unix line ends. It reads UTF-8,
// and UTF-16 that starts with a byte order mark, as Windows programs write it.
func Text(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return "", errEncoding
	}
	return lineEnds.Replace(string(text)), nil
}
