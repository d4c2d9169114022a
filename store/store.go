// Package store keeps scored runs, evaluations and reviews in one SQLite file,
// which several processes may use at once. docs/store.md describes the tables.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// FileName is the name of the database in the data folder.
const FileName = "wirescore.db"

const (
	// lockTimeout is how long a write waits for another process's write.
	lockTimeout = 10 * time.Second
	// walLimit is the size that the write-ahead log shrinks back to after a burst.
	walLimit = 8 << 20
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	path    string
	timeout time.Duration
	// writer has one connection, so that this process's writes queue instead of polling for the lock.
	writer *sql.DB
	reader *sql.DB
	insert insertStatements
}

// Open opens the store in dir, creating the folder and the database if need be.
// A database from a newer release is left untouched and gives [ErrNewerSchema].
func Open(dir string) (*Store, error) {
	return open(dir, lockTimeout)
}

func open(dir string, timeout time.Duration) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, fmt.Errorf("open the store: %w", err)
	}
	s := &Store{path: path, timeout: timeout}
	if err := errors.Join(registerSearch(), createPrivately(path)); err != nil {
		return nil, s.explain(err)
	}
	if s.writer, err = s.connect("_txlock=immediate&_pragma=foreign_keys(1)&_pragma=synchronous(NORMAL)" +
		fmt.Sprintf("&_pragma=journal_size_limit(%d)", walLimit)); err != nil {
		return nil, s.explain(err)
	}
	s.writer.SetMaxOpenConns(1)
	if s.reader, err = s.connect("_pragma=query_only(1)"); err != nil {
		return nil, s.explain(errors.Join(err, s.writer.Close()))
	}
	ctx := context.Background()
	if err = s.migrate(ctx, migrations()); err == nil {
		err = s.insert.prepare(ctx, s.writer)
	}
	if err != nil {
		return nil, errors.Join(s.explain(err), s.Close())
	}
	return s, nil
}

// Path is where the database is.
func (s *Store) Path() string { return s.path }

// Close waits for work in progress and closes the database.
func (s *Store) Close() error {
	return s.explain(errors.Join(s.reader.Close(), s.writer.Close()))
}

func (s *Store) connect(options string) (*sql.DB, error) {
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(s.path), "/"),
		RawQuery: fmt.Sprintf("_pragma=busy_timeout(%d)&%s", s.timeout.Milliseconds(), options),
	}
	return sql.Open("sqlite", source.String())
}

// creating keeps a store from being used while this process has its file open
// for creation: closing any descriptor of a file drops the process's locks on it.
var creating sync.Mutex

// createPrivately makes the database private to the user. SQLite gives its side files the same mode.
func createPrivately(path string) error {
	creating.Lock()
	defer creating.Unlock()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // The user chooses the data folder.
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// write runs change in one transaction that holds the write lock from its start.
func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return s.explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // It has nothing to undo after a commit, and the first error is the one to report.
	if err := change(tx); err != nil {
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

// querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// collect runs a query and scans each row into the fields that columns points at.
func collect[T any](ctx context.Context, db querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	items := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(columns(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// itself is the column list of a query that has one column.
func itself[T any](item *T) []any { return []any{item} }
