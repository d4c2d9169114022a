package runner

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// claim keeps every other process from the evaluation, until release or until this one ends, however it does.
func (r *Runner) claim() error {
	if err := os.MkdirAll(r.logFolder(), 0o700); err != nil {
		return fmt.Errorf("making the folder for the trials' logs: %w", err)
	}
	r.lock = flock.New(filepath.Join(r.logFolder(), ".lock"))
	// An error means a file system without locks, which is no reason not to run.
	if locked, err := r.lock.TryLock(); err == nil && !locked {
		return fmt.Errorf("evaluation %s is running in another process; wait for it, or stop it and then resume", r.evaluation.ID)
	}
	return nil
}

func (r *Runner) release() {
	if r.lock != nil {
		_ = r.lock.Close()
	}
}
