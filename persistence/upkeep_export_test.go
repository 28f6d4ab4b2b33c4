package persistence

import (
	"slices"
	"testing"
)

// WithNextMigration makes this a later Convene, until the test ends. Such a test cannot be parallel.
func WithNextMigration(t *testing.T, script string) (undo func()) {
	today := migrations
	later := append(slices.Clone(today()), migration{today().newest() + 1, script})
	migrations = func() lineage { return later }
	undo = func() { migrations = today }
	t.Cleanup(undo)
	return undo
}

// Tables asks the database for every table but its own and the libraries', with the number of rows in each.
func (s *Store) Tables(t *testing.T) map[string]int {
	t.Helper()
	var names []string
	list := s.either("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'", "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()")
	const ours = "name NOT LIKE 'sqlite%' AND name NOT LIKE 'river%' AND name <> 'convene_migrations'"
	if err := s.readers.Raw("SELECT name FROM (" + list + ") AS tables WHERE " + ours).Scan(&names).Error; err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, name := range names {
		var count int
		if err := s.readers.Raw("SELECT count(*) FROM " + name).Scan(&count).Error; err != nil {
			t.Fatal(err)
		}
		counts[name] = count
	}
	return counts
}

// Fate says whether a table is declared, and whether it outlasts retention and erasure.
func Fate(table string) (declared, lasts, exempt bool) {
	for _, h := range holdings {
		if h.table == table {
			return h.ofRuns != "" || h.ofRoom != "" || h.picked || h.exempt != "", h.lasts != "" || h.exempt != "", h.exempt != ""
		}
	}
	return false, false, false
}

// HasTable looks at a database without opening it as a store.
func HasTable(t *testing.T, address, table string) bool {
	t.Helper()
	b, err := openToRead(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	defer b.close()
	return b.readers.Migrator().HasTable(table)
}
