package console

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

func TestEveryPhraseIsInBothLanguages(t *testing.T) {
	for key, phrase := range phrases() {
		if len(phrase) != len(languageCodes) {
			t.Errorf("%s has %d translations", key, len(phrase))
			continue
		}
		if one, _, _ := strings.Cut(phrase[english], "|"); strings.Count(one, "%") != strings.Count(phrase[chinese], "%") {
			t.Errorf("the translations of %s have different blanks", key)
		}
	}
}

func TestEveryPhraseThatAPageNamesExists(t *testing.T) {
	names, err := fs.Glob(files, "templates/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, use := range regexp.MustCompile(`\bt "([^"]+)"`).FindAllSubmatch(text, -1) {
			if phrases()[string(use[1])] == nil {
				t.Errorf("%s names %s", name, use[1])
			}
		}
	}
}
