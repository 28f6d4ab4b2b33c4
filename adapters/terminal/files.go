package terminal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/convene/convene/adapters/internal/markdown"
	"github.com/convene/convene/bot/chat"
)

// saveFiles returns lines that say where each file went. A text that cannot be
// saved is printed, because a gate may be asking for its approval.
func (p *Platform) saveFiles(files []chat.File) (lines []string) {
	for _, file := range files {
		where, err := save(cmp.Or(p.options.FileDir, "."), file)
		if err == nil {
			lines = append(lines, markdown.Printable(fmt.Sprintf(p.words.saved, where)))
			continue
		}
		lines = append(lines, p.paint.label(bold, fmt.Sprintf(p.words.notSaved, file.Name, err)))
		if utf8.Valid(file.Data) {
			lines = append(lines, linesOf(markdown.Printable(string(file.Data)))...)
		}
	}
	return lines
}

// save writes a new file, and numbers its name if that is taken.
func save(dir string, file chat.File) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	stem, extension := safeName(file.Name)
	for n, name := 2, stem; ; n, name = n+1, fmt.Sprintf("%s-%d", stem, n) {
		f, err := os.OpenFile(filepath.Join(dir, name+extension), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = f.Write(file.Data)
		return f.Name(), errors.Join(err, f.Close())
	}
}

// safeName makes a short name that is not a path, a hidden file or a flag.
func safeName(name string) (stem, extension string) {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, path.Base(strings.ReplaceAll(name, `\`, "/")))
	name = strings.Trim(name, ".-")
	extension = path.Ext(name)
	stem = strings.TrimSuffix(name, extension)
	if !filepath.IsLocal(name) { // empty, or a device on Windows
		stem = "file"
	}
	return fmt.Sprintf("%.48s", stem), fmt.Sprintf("%.10s", extension)
}
