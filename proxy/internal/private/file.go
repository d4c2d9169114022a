// Package private writes the proxy's files in the user's data folder.
package private

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Publish makes path hold content. Other processes see all of it or none, and
// a file that is already right is left alone, so the folder may be read-only.
func Publish(path string, content []byte, mode fs.FileMode) error {
	if holds(path, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// Windows will not replace a file that another process has just published and opened.
	if err := os.Rename(draft.Name(), path); err != nil && !holds(path, content) {
		return err
	}
	return nil
}

func holds(path string, content []byte) bool {
	present, err := os.ReadFile(path)
	return err == nil && bytes.Equal(present, content)
}
