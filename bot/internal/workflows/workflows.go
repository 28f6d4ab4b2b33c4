// Package workflows loads the chains and workflows that have names: those that
// ship with Convene, those in the config file, and a team's own files.
package workflows

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/convene/convene/bot/internal/words"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/chain"
	"github.com/convene/convene/internal/nearest"
	"github.com/convene/convene/internal/yamlfile"
)

//go:embed shipped/*.yaml
var shipped embed.FS

// Line is a chain in the config file.
type Line struct {
	Text  string
	Place string // where it is written, to begin an error with
}

// Sources says where a team's own definitions are.
type Sources struct {
	Lines  map[string]Line // by name
	Folder string
	Agents []string // the team's names
}

// Library is every definition, by name.
type Library map[string]chain.Definition

// Load reads the shipped definitions and then the team's own, which replace
// those of the same name. Its error joins every mistake that it finds.
func Load(from Sources) (Library, error) {
	stock, err := fs.Sub(shipped, "shipped")
	if err != nil {
		return nil, err
	}
	library, own := Library{}, Library{}
	errs := []error{library.addFolder(stock, "", from.Agents)}
	for _, name := range slices.Sorted(maps.Keys(from.Lines)) {
		if err := own.addLine(name, from.Lines[name].Text, from.Agents); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", from.Lines[name].Place, err))
		}
	}
	if from.Folder != "" {
		errs = append(errs, own.addFolder(os.DirFS(from.Folder), from.Folder, from.Agents))
	}
	maps.Copy(library, own)
	return library, errors.Join(errs...)
}

func (l Library) addFolder(files fs.FS, folder string, agents []string) error {
	var errs []error
	for file, err := range yamlfile.Folder(files, folder) {
		if err == nil {
			err = l.AddFile(file, agents)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// AddFile adds a workflow. Its error joins the file's mistakes, each with its line.
func (l Library) AddFile(file yamlfile.File, agents []string) error {
	base := filepath.Base(file.Path)
	d := chain.Definition{Name: strings.TrimSuffix(base, filepath.Ext(base))}
	var places yamlfile.Places
	if err := yamlfile.Decode(file.Path, file.Data, &d, yamlfile.Record(&places)); err != nil {
		return err
	}
	d.Complete()
	var errs []error
	if err := l.add(d); err != nil {
		errs = append(errs, places.Errorf("name", "%w", err))
	}
	for _, problem := range d.Check(agents) {
		errs = append(errs, places.Errorf(problem.Path, "%w", explain(problem)))
	}
	return errors.Join(errs...)
}

func (l Library) addLine(name, line string, agents []string) error {
	d, text, err := chain.ParseLine(line)
	if refusal, ok := errors.AsType[collab.Refusal](err); ok {
		return inEnglish(refusal)
	} else if text != "" {
		return errors.New("a chain takes its text when it is run; put an instruction in brackets, as in Editor (make it shorter)")
	}
	for _, problem := range d.Check(agents) {
		if strings.HasSuffix(problem.Path, ".agent") { // a line has no variables to check
			return explain(problem)
		}
	}
	d.Name = name
	return l.add(d)
}

// inEnglish gives a malformed line the explanation that it would get in chat.
func inEnglish(refusal collab.Refusal) error {
	book, err := words.Open("en")
	if err != nil {
		return err
	}
	return errors.New(book.Fill("refusal."+string(refusal.Reason), words.Args{"Name": refusal.Name, "Code": "`" + refusal.Name + "`"}))
}

func explain(problem chain.Problem) error {
	if match, ok := nearest.Match(problem.Name, problem.Known); ok {
		return fmt.Errorf("%s; did you mean %q?", problem.Message, match)
	} else if len(problem.Known) > 0 {
		return fmt.Errorf("%s; choose from %s", problem.Message, strings.Join(problem.Known, ", "))
	}
	return errors.New(problem.Message)
}

var typeable = regexp.MustCompile(`^[\pL\pM\pN]+(?:[-.][\pL\pM\pN]+)*$`)

func (l Library) add(d chain.Definition) error {
	d.Name = nearest.Fold(d.Name)
	if !typeable.MatchString(d.Name) {
		return fmt.Errorf("%q cannot be typed as a name; use letters and digits, with - between words", d.Name)
	}
	if _, taken := l[d.Name]; taken {
		return fmt.Errorf("another chain or workflow is called %s; rename one", d.Name)
	}
	l[d.Name] = d
	return nil
}

// Find looks a definition up by its name, however that is spaced or capitalised.
func (l Library) Find(name string) (chain.Definition, bool) {
	d, ok := l[nearest.Fold(name)]
	return d, ok
}

// Names lists the names in order.
func (l Library) Names() []string { return slices.Sorted(maps.Keys(l)) }
