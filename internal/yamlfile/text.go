package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const largestFile = 1 << 20

var (
	errTooLarge = fmt.Errorf("the file is over the limit of %d MiB", largestFile>>20)
	errEncoding = errors.New("the file is not UTF-8 text; save it as UTF-8")
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// ReadFile reads no more of a file than [Text] and [Decode] need to see that it is too large.
func ReadFile(path string) ([]byte, error) { return readOpened(os.Open(path)) }

func readOpened(file fs.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, largestFile+1))
}

// Text returns a file's content as UTF-8 with Unix line ends. It reads UTF-8,
// and UTF-16 that starts with a byte order mark, as Windows programs write it.
func Text(data []byte) (string, error) {
	if len(data) > largestFile {
		return "", errTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil || !utf8.Valid(text) {
		return "", errEncoding
	}
	if before, _, found := bytes.Cut(text, []byte{0}); found {
		return "", fmt.Errorf("line %d holds a NUL byte; remove it, or save the file as UTF-8", 1+bytes.Count(before, []byte("\n")))
	}
	return lineEnds.Replace(string(text)), nil
}
