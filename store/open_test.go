package store_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

func openIn(t *testing.T, dir string) *store.Store {
	t.Helper()
	s, err := store.Open(dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

// shell opens a database as an outside program would.
func shell(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func execute(t *testing.T, db *sql.DB, statement string, args ...any) {
	t.Helper()
	_, err := db.ExecContext(t.Context(), statement, args...)
	require.NoError(t, err)
}

func scalar[T any](t *testing.T, s *store.Store, query string) (value T) {
	t.Helper()
	require.NoError(t, s.Writer().QueryRowContext(t.Context(), query).Scan(&value))
	return value
}

func TestFilesArePrivateAndWhereTheyShouldBe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither these modes nor these names")
	}
	t.Chdir(t.TempDir())
	for _, dir := range []string{"数据 目录", "a?mode=memory#b", "100%25 'done'", "file:x"} {
		s := openIn(t, dir)
		require.NoError(t, s.Save(t.Context(), storetest.Passed("a", "")))
		assert.Equal(t, "wal", scalar[string](t, s, "PRAGMA journal_mode"))
		for name, mode := range map[string]os.FileMode{"": 0o700, store.FileName: 0o600, store.FileName + "-wal": 0o600, store.FileName + "-shm": 0o600} {
			info, err := os.Stat(filepath.Join(dir, name))
			require.NoError(t, err)
			assert.Equal(t, mode, info.Mode().Perm(), name)
		}
	}
}

func TestFilesThatAreNotOursToWriteAreRefusedUntouched(t *testing.T) {
	for advice, prepare := range map[string]func(dir, path string){
		"upgrade wirescore": func(dir, _ string) {
			s := openIn(t, dir)
			require.NoError(t, s.MigrateFurther(t.Context(), "CREATE TABLE later (x)"))
			require.NoError(t, s.Close())
		},
		"another program's database": func(_, path string) { execute(t, shell(t, path), "CREATE TABLE notes (x)") },
		"move it away to start a new store": func(_, path string) {
			require.NoError(t, os.WriteFile(path, []byte(strings.Repeat("not a database\n", 100)), 0o600))
		},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, store.FileName)
		prepare(dir, path)
		before, err := os.ReadFile(path)
		require.NoError(t, err)

		_, err = store.Open(dir)

		require.ErrorContains(t, err, advice)
		require.ErrorContains(t, err, path)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, before, after, advice)
	}
}

func TestMigrationIsAllOrNothing(t *testing.T) {
	s := storetest.Open(t, storetest.Passed("a", ""))
	version := scalar[int](t, s, "PRAGMA user_version")
	const addColumn = "ALTER TABLE runs ADD COLUMN note TEXT"

	require.ErrorContains(t, s.MigrateFurther(t.Context(), addColumn, "not SQL"), "migrate to schema")
	assert.Equal(t, version, scalar[int](t, s, "PRAGMA user_version"))

	require.NoError(t, s.MigrateFurther(t.Context(), addColumn))
	assert.Equal(t, version+1, scalar[int](t, s, "PRAGMA user_version"))
	assert.Equal(t, "a", scalar[string](t, s, "SELECT id FROM runs WHERE note IS NULL"))
}

func TestLockedDatabase(t *testing.T) {
	path := storetest.Open(t, storetest.Passed("a", "")).Path()
	other := shell(t, path)
	other.SetMaxOpenConns(1)
	execute(t, other, "BEGIN IMMEDIATE")

	s, err := store.OpenWithTimeout(filepath.Dir(path), 20*time.Millisecond)
	require.NoError(t, err, "opening needs no lock")
	defer s.Close()
	err = s.Save(t.Context(), storetest.Passed("b", ""))
	require.ErrorIs(t, err, store.ErrLocked)
	require.ErrorContains(t, err, path)
	assert.Equal(t, []string{"a"}, listed(t, s, store.Filter{}), "reading needs no lock")
	_, err = s.Prune(t.Context(), store.Retention{})
	require.NoError(t, err, "nor does pruning a store that is within its limit")

	execute(t, other, "ROLLBACK")
	require.NoError(t, s.Save(t.Context(), storetest.Passed("b", "")))
}

// SQLite fails at its page limit as it does when the file system has no room.
func TestFullDisk(t *testing.T) {
	s := storetest.Open(t, storetest.Passed("a", ""))
	small, big := storetest.Passed("small", ""), storetest.Passed("big", strings.Repeat("x", 1<<20))
	execute(t, s.Writer(), "PRAGMA max_page_count = 100")

	err := s.Save(t.Context(), small, big)
	require.ErrorIs(t, err, store.ErrDiskFull)
	require.ErrorContains(t, err, "free some space")
	assert.Equal(t, []string{"a"}, listed(t, s, store.Filter{}))

	execute(t, s.Writer(), "PRAGMA max_page_count = 100000")
	require.NoError(t, s.Save(t.Context(), small, big))
	assert.Equal(t, "ok", scalar[string](t, s, "PRAGMA integrity_check"))
}
