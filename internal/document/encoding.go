package document

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	utf "golang.org/x/text/encoding/unicode"
)

const sampleSize = 8 << 10

var (
	utf16LE = utf.UTF16(utf.LittleEndian, utf.UseBOM)
	utf16BE = utf.UTF16(utf.BigEndian, utf.UseBOM)
	gbk     = simplifiedchinese.GB18030 // which contains GBK
)

// decode reads plain text in whichever encoding it seems to have.
func decode(data []byte) (string, error) {
	if text := convert(guess(data), data); !isBinary(text) {
		return strings.ReplaceAll(text, "\x00", ""), nil // PostgreSQL cannot store one
	}
	return "", fmt.Errorf("%w: it is not text, PDF or Word", ErrUnsupported)
}

func convert(from encoding.Encoding, data []byte) string {
	text, _ := from.NewDecoder().Bytes(data) // these decoders mark bad bytes, and do not fail
	return string(text)
}

func guess(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return utf16LE // the mark overrides the order
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")), isMostlyUTF8(data) && !isBinary(string(data)):
		return utf.UTF8BOM
	}
	if wide, ok := guessUTF16(data); ok {
		return wide
	}
	if isGBK(data) {
		return gbk
	}
	return charmap.Windows1252
}

// isMostlyUTF8 forgives a stray byte, as where a log was cut.
func isMostlyUTF8(data []byte) bool {
	var good, bad int
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		data = data[size:]
	}
	return bad*4 <= good
}

// guessUTF16 tries both byte orders. Zero bytes, which no other encoding has,
// settle that it is UTF-16; without them, only fluent text does.
func guessUTF16(data []byte) (encoding.Encoding, bool) {
	sample := data[:min(len(data), sampleSize)]
	best, score := utf16LE, fluency(convert(utf16LE, sample))
	if other := fluency(convert(utf16BE, sample)); other > score {
		best, score = utf16BE, other
	}
	if bytes.IndexByte(sample, 0) >= 0 {
		return best, score > 0.6
	}
	return best, len(data)%2 == 0 && len(data) >= 16 && score > 0.85
}

// fluency is about the share of text that is in everyday characters.
func fluency(text string) float64 {
	var score, count float64
	toGBK := simplifiedchinese.GBK.NewEncoder()
	for _, r := range text {
		count++
		switch {
		case isNoise(r):
		case r < 0x700: // the alphabets of Europe and the Middle East
			score++
		case r >= 0x3000:
			// Slightly less, as Latin letters in the wrong order look Chinese.
			if pair, err := toGBK.String(string(r)); err == nil && len(pair) == 2 && isCommonGBK(pair[0], pair[1]) {
				score += 0.95
			}
		}
	}
	return score / count
}

// isGBK tells Chinese from accented Latin text, which may be valid GBK too,
// but then makes rare characters, or lone ones inside words.
func isGBK(data []byte) bool {
	var pairs, common int
	isLetter := func(i int) bool {
		return i >= 0 && i < len(data) && data[i] < utf8.RuneSelf && unicode.IsLetter(rune(data[i]))
	}
	for i := 0; i+1 < len(data); i++ {
		if data[i] < utf8.RuneSelf {
			continue
		}
		pairs++
		if inWord := isLetter(i-1) && isLetter(i+2); !inWord && isCommonGBK(data[i], data[i+1]) {
			common++
		}
		i++
	}
	return common > 0 && common*3 >= pairs && strings.Count(convert(gbk, data), "\ufffd")*20 <= pairs
}

// isCommonGBK reports whether two bytes are punctuation or one of the 3,755 most used characters.
func isCommonGBK(lead, trail byte) bool { return lead >= 0xa1 && lead <= 0xd7 && trail >= 0xa1 }

func isBinary(text string) bool {
	var noise, count int
	for _, r := range text {
		if count++; isNoise(r) {
			noise++
		}
	}
	return noise > 2 && noise*20 > count
}

// isNoise allows the escape character, which colours logs.
func isNoise(r rune) bool {
	return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) && r != '\x1b'
}
