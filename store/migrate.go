package store

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// applicationID marks a SQLite file as ours. It spells "wire".
const applicationID = 0x77697265

//go:embed migrations/001.sql
var schema1 string

// migrations lists the scripts that lead to each schema version. A released script never changes.
func migrations() []string { return []string{schema1} }

// migrate brings the schema up to date. It takes no write lock if there is nothing to do.
func (s *Store) migrate(ctx context.Context, scripts []string) error {
	version, err := schemaVersion(ctx, s.writer, len(scripts))
	if err != nil || version == len(scripts) {
		return err
	}
	if err := s.setFileFormat(ctx); err != nil {
		return err
	}
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It has nothing to undo after a commit.
	// Another process may have migrated while this one waited for the lock.
	if version, err = schemaVersion(ctx, tx, len(scripts)); err != nil {
		return err
	}
	for ; version < len(scripts); version++ {
		stamp := fmt.Sprintf("; PRAGMA user_version = %d; PRAGMA application_id = %d", version+1, applicationID)
		if _, err := tx.ExecContext(ctx, scripts[version]+stamp); err != nil {
			return fmt.Errorf("migrate to schema %d: %w", version+1, err)
		}
	}
	return tx.Commit()
}

// schemaVersion reads the file's version, and refuses a file that this release must not write to.
func schemaVersion(ctx context.Context, db querier, newest int) (int, error) {
	var version, application, objects int
	err := db.QueryRowContext(ctx, `SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`).Scan(&version, &application, &objects)
	switch {
	case err != nil:
		return 0, err
	case objects > 0 && application != applicationID:
		return 0, errors.New("the file is another program's database; move it away, or set WIRESCORE_DATA")
	case version > newest:
		return 0, fmt.Errorf("%w: it has schema %d and this release knows up to %d; upgrade wirescore, or set WIRESCORE_DATA",
			ErrNewerSchema, version, newest)
	}
	return version, nil
}

// setFileFormat turns on the write-ahead log and lets pruning shrink the file.
// SQLite does not wait for the lock that this needs, so it is retried here.
func (s *Store) setFileFormat(ctx context.Context) error {
	for deadline := time.Now().Add(s.timeout); ; time.Sleep(5 * time.Millisecond) {
		_, err := s.writer.ExecContext(ctx, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
		if resultCode(err) != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}
