package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wirescore/wirescore/internal/runner/process"
	"github.com/wirescore/wirescore/scoring/task"
)

// hook is a shell command and the folder that it was written for.
type hook struct{ kind, line, dir string }

// hooks gives the evaluation's hooks around the task's own.
func (t *trial) hooks() (setup, teardown []hook) {
	own := func(kind, line string) hook {
		file, _ := t.task.Locate("hooks", kind)
		return hook{kind, line, filepath.Dir(file)}
	}
	shared, absent := t.options.Hooks, func(h hook) bool { return h.line == "" }
	setup = []hook{{"setup", shared.Setup, ""}, own("setup", t.task.Hooks.Setup)}
	teardown = []hook{own("teardown", t.task.Hooks.Teardown), {"teardown", shared.Teardown, ""}}
	return slices.DeleteFunc(setup, absent), slices.DeleteFunc(teardown, absent)
}

// takeTurn keeps trials with hooks from undoing each other's snapshots. It is false if ctx ended first.
func (t *trial) takeTurn(ctx context.Context) (release func(), ok bool) {
	exclusive := false
	for _, hooks := range []task.Hooks{t.options.Hooks, t.task.Hooks} {
		exclusive = exclusive || hooks.Setup+hooks.Teardown != "" && !hooks.Parallel
	}
	if !exclusive {
		return func() {}, true
	}
	select {
	case t.hookTurn <- struct{}{}:
		return func() { <-t.hookTurn }, true
	case <-ctx.Done():
		return nil, false
	}
}

// runHooks stops at a failed setup, but tries every teardown. Hooks do not go through the proxy.
func (t *trial) runHooks(ctx context.Context, hooks []hook) (err error) {
	ctx, cancel := context.WithTimeout(ctx, max(t.timeout(), DefaultTimeout))
	defer cancel()
	for _, h := range hooks {
		t.log.notef("%s: %s", h.kind, h.line)
		cmd := process.Command(ctx, process.Shell(h.line)...)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = h.dir, append(os.Environ(), t.variables()...), &t.log, &t.log
		failure := cmd.Start()
		if failure == nil {
			failure = process.WaitLeavingChildren(cmd)
		}
		if failure != nil {
			if err = errors.Join(err, fmt.Errorf("the %s hook failed: %w", h.kind, failure)); h.kind == "setup" {
				break
			}
		}
	}
	return err
}
