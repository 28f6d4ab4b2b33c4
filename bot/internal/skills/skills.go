// Package skills loads instructions that agents read on demand. A skill is a
// folder with a SKILL.md, and any other files that it refers to.
package skills

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/convene/convene/internal/yamlfile"
)

const (
	mainFile    = "SKILL.md"
	largestFile = 256 << 10
)

//go:embed shipped
var shipped embed.FS

// Skill is one set of instructions.
type Skill struct {
	Name, Description, Body string
	Files                   map[string]string // its other text files, by path
}

// Shelf is every skill, by name.
type Shelf []Skill

// Load reads the shipped skills and then a folder, if one is given. A skill in
// the folder replaces a shipped one of the same name.
func Load(folder string) (Shelf, error) {
	stock, err := fs.Sub(shipped, "shipped")
	if err != nil {
		return nil, err
	}
	shelf, err := read(stock, "")
	if err != nil || folder == "" {
		return shelf, err
	}
	own, err := read(os.DirFS(folder), folder)
	shelf = append(own, shelf...)
	slices.SortStableFunc(shelf, func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(shelf, func(a, b Skill) bool { return a.Name == b.Name }), err
}

// Names lists the skills' names.
func (s Shelf) Names() []string {
	names := make([]string, len(s))
	for i, skill := range s {
		names[i] = skill.Name
	}
	return names
}

func read(files fs.FS, folder string) (Shelf, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, fmt.Errorf("reading the folder %s: %w", folder, err)
	}
	var shelf Shelf
	for _, entry := range entries {
		if info, err := fs.Stat(files, entry.Name()); err != nil || !info.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		skill, err := readSkill(files, entry.Name())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(folder, entry.Name(), mainFile), err)
		}
		shelf = append(shelf, skill)
	}
	return shelf, nil
}

func readSkill(files fs.FS, dir string) (Skill, error) {
	skill, main := Skill{Files: map[string]string{}}, ""
	err := fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), ".") || entry.IsDir():
			return nil
		}
		name = strings.TrimPrefix(name, dir+"/")
		text, err := readText(files, path.Join(dir, name))
		switch {
		case strings.EqualFold(name, mainFile):
			main = text
			return err
		case err == nil && entry.Type().IsRegular(): // a link could lead a model to any file
			skill.Files[name] = text
		}
		return nil
	})
	if err != nil {
		return skill, err
	}
	return skill, skill.parse(main, dir)
}

func readText(files fs.FS, name string) (string, error) {
	if info, err := fs.Stat(files, name); err != nil || info.Size() > largestFile {
		return "", cmp.Or(err, fmt.Errorf("it is larger than %d KB", largestFile>>10))
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	return yamlfile.Text(data)
}

// parse ignores unknown keys, since skills are shared with other programs.
func (s *Skill) parse(text, dir string) error {
	var head struct{ Name, Description string }
	rest, opened := strings.CutPrefix(strings.TrimSpace(text), "---")
	front, body, closed := strings.Cut(rest, "\n---")
	if !opened || !closed {
		return errors.New(`it must exist, and start with "description: ..." between two lines of ---`)
	}
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(front, "\u00a0", " ")), &head); err != nil {
		return errors.New("the lines between the --- are not YAML; put the description in quotes")
	}
	s.Name, s.Description, s.Body = strings.ToLower(cmp.Or(head.Name, dir)), strings.Join(strings.Fields(head.Description), " "), strings.TrimSpace(body)
	if s.Description == "" {
		return errors.New("add a description that says when to use the skill")
	}
	return nil
}
