package store

import (
	"errors"
	"fmt"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Errors that callers can tell apart with [errors.Is].
var (
	ErrNotFound    = errors.New("not found")
	ErrAmbiguous   = errors.New("ambiguous")
	ErrInvalid     = errors.New("invalid")
	ErrNewerSchema = errors.New("the database was written by a newer wirescore")
	ErrLocked      = errors.New("the database is locked")
	ErrDiskFull    = errors.New("the disk is full")
)

// explain names the file in an error of the database, and says what to do about it.
func (s *Store) explain(err error) error {
	if err == nil || errors.Is(err, ErrNotFound) || errors.Is(err, ErrAmbiguous) || errors.Is(err, ErrInvalid) {
		return err
	}
	switch code := resultCode(err); {
	case code == sqlite3.SQLITE_BUSY:
		err = fmt.Errorf("%w: another process kept writing for %s; close whatever holds a transaction open on it, such as a sqlite3 shell",
			ErrLocked, s.timeout)
	case code == sqlite3.SQLITE_FULL || errors.Is(err, syscall.ENOSPC):
		err = fmt.Errorf("%w: free some space, or point WIRESCORE_DATA at another disk", ErrDiskFull)
	case code == sqlite3.SQLITE_IOERR:
		err = fmt.Errorf("%w; check the disk's free space, quota and health", err)
	case code == sqlite3.SQLITE_NOTADB || code == sqlite3.SQLITE_CORRUPT:
		err = fmt.Errorf("%w; restore the file from a backup, or move it away to start a new store", err)
	case code == sqlite3.SQLITE_READONLY || code == sqlite3.SQLITE_CANTOPEN:
		err = fmt.Errorf("%w; check that you may write to the file and its folder, or set WIRESCORE_DATA", err)
	}
	return fmt.Errorf("store %s: %w", s.path, err)
}

// resultCode is SQLite's primary result code for err, or 0.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}
