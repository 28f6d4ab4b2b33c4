package workflows_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/convene/convene/bot/internal/workflows"
)

var update = flag.Bool("update", false, "rewrite the errors that are wanted")

var agents = []string{"Writer", "Editor"}

func TestEveryMistakeIsReportedWithItsLine(t *testing.T) {
	const path = "testdata/mistakes.txt"
	archive, err := txtar.ParseFile(path)
	folder := t.TempDir()
	if err != nil || txtar.Write(archive, folder) != nil {
		t.Fatalf("cannot unpack %s: %v", path, err)
	}
	lines := map[string]workflows.Line{}
	for name, text := range map[string]string{"studio": "Writer", "typo": "Writer -> Edtor", "cut": "Writer ->", "prose": "Writer: a poem", "a:b": "Writer"} {
		lines[name] = workflows.Line{Text: text, Place: "chains." + name}
	}
	if _, err = workflows.Load(workflows.Sources{Lines: lines, Folder: folder, Agents: agents}); err == nil {
		t.Fatal("no mistake was found")
	}
	got, want := strings.ReplaceAll(err.Error(), folder+string(filepath.Separator), "")+"\n", &archive.Files[len(archive.Files)-1]
	if *update {
		want.Data = []byte(got)
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(want.Data), got); diff != "" {
		t.Error(diff)
	}
}

func TestATeamsChainReplacesAShippedOne(t *testing.T) {
	library, err := workflows.Load(workflows.Sources{Lines: map[string]workflows.Line{"Code_Review": {Text: "Editor"}}, Agents: agents})
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"code-review", "content-pipeline", "research-brief", "support-reply"}; !slices.Equal(library.Names(), want) {
		t.Errorf("got %v", library.Names())
	}
	if d, _ := library.Find("code review"); len(d.Steps) != 1 {
		t.Errorf("got %+v", d)
	}
}
