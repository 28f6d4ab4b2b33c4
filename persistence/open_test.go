package persistence_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/convene/convene/persistence"
)

// refused checks that a database does not open, and returns the reason.
func refused(t *testing.T, address, want string) string {
	t.Helper()
	store, err := tryOpen(t, address)
	if err == nil {
		check(t, store.Close())
		t.Fatalf("%s opened", address)
	}
	if !strings.Contains(err.Error(), want) {
		t.Errorf("got %q, want it to say %q", err, want)
	}
	return err.Error()
}

func TestStateSurvivesReopening(t *testing.T) {
	r := fresh(t)
	run := r.addRun(newRun("a"))
	equal(t, r.first("event"), true)

	r = r.reopen()
	equal(t, must(r.read().Run("a")), run)
	equal(t, r.first("event"), false)
}

func TestPingFailsOnceClosed(t *testing.T) {
	r := fresh(t)
	check(t, r.Ping(t.Context()))
	r.close()
	if r.Ping(t.Context()) == nil {
		t.Error("a closed database answered")
	}
}

func TestNewerSchemaOpensUntilItShutsOlderProgramsOut(t *testing.T) {
	r := fresh(t)
	check(t, r.Exec("INSERT INTO convene_migrations (version_id, is_applied) VALUES (?, ?)", 999, true))
	check(t, r.Exec("ALTER TABLE runs ADD COLUMN novelty TEXT"))
	r = r.reopen()
	run := r.addRun(newRun("a"))
	equal(t, must(r.read().Run("a")), run)

	check(t, r.Exec("UPDATE compatibility SET oldest = 999"))
	r.close()
	refused(t, r.address, "upgrade Convene")
	// The reason is the same again, so the refusal left no lock behind.
	refused(t, r.address, "upgrade Convene")
}

func TestSQLitePathIsTakenLiterally(t *testing.T) {
	t.Parallel()
	names := []string{"new/folders/convene.db", "with space/数据 #1.db", "100%25&mode=ro.db"}
	if runtime.GOOS != "windows" {
		names = append(names, "what?mode=memory", ":memory:")
	}
	for _, name := range names {
		path := filepath.Join(t.TempDir(), name)
		r := open(t, path)
		run := r.addRun(newRun("a"))
		r.close()

		// The file of that very name has it all.
		moved := filepath.Join(t.TempDir(), "moved.db")
		check(t, os.Rename(path, moved))
		equal(t, must(open(t, moved).read().Run("a")), run)
	}
}

func TestSQLiteFileIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	t.Parallel()
	path := filepath.Join(t.TempDir(), "convene.db")
	open(t, path).addRun(newRun("a"))
	for _, file := range []string{path, path + "-wal"} {
		equal(t, must(os.Stat(file)).Mode().Perm(), 0o600)
	}
}

func TestSQLiteFileHasOneUserAtATime(t *testing.T) {
	t.Parallel()
	path, link := filepath.Join(t.TempDir(), "convene.db"), filepath.Join(t.TempDir(), "link.db")
	first := open(t, path)
	refused(t, path, "another Convene is using it")
	check(t, os.Symlink(path, link))
	refused(t, link, "another Convene is using it")

	run := first.addRun(newRun("a"))
	first.close()
	equal(t, must(open(t, link).read().Run("a")), run)
}

func TestOtherFileIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	path, notes := filepath.Join(t.TempDir(), "notes.txt"), strings.Repeat("Not a database.\n", 100)
	check(t, os.WriteFile(path, []byte(notes), 0o600))
	refused(t, path, path)
	equal(t, string(must(os.ReadFile(path))), notes)

	folder := t.TempDir()
	refused(t, folder, folder)
}

func TestBadPostgresAddressKeepsItsPassword(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"postgres://convene:hunter2%zz@/convene":                    "percent-encode",
		"postgresql://convene:hunter2@/convene?host=" + t.TempDir(): "that PostgreSQL is running",
	} {
		if reason := refused(t, address, want); strings.Contains(reason, "hunter2") {
			t.Errorf("%q has the password", reason)
		}
	}
}

func (r *rig) first(key string) (isNew bool) {
	r.t.Helper()
	r.commit(func(tx *persistence.Tx) (err error) {
		isNew, err = tx.First(key)
		return err
	})
	return isNew
}
