package store

import (
	"context"
	"database/sql"
)

// OpenWithTimeout is Open with another wait for locks.
var OpenWithTimeout = open

// Writer is the connection that writes.
func (s *Store) Writer() *sql.DB { return s.writer }

// MigrateFurther does what a later release, with these further scripts, would do on opening the store.
func (s *Store) MigrateFurther(ctx context.Context, scripts ...string) error {
	return s.migrate(ctx, append(migrations(), scripts...))
}
