//go:build unix

package runner

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// holdPipe makes the agent a shell whose child keeps a pipe open, and ignores being asked to leave.
func holdPipe(b *bench, then string) (pipe string) {
	pipe = filepath.Join(b.TempDir(), "pipe")
	require.NoError(b, syscall.Mkfifo(pipe, 0o600))
	b.Variants[0].Agent.Command = []string{"sh", "-c", `(trap '' TERM; exec sleep 600 >"$0" 2>&1) & ` + then, pipe}
	return pipe
}

func TestATimeoutEndsTheWholeProcessGroup(t *testing.T) {
	b := newBench(t, lookUp+"timeout: 1s")
	pipe, closed := holdPipe(b, "echo partial; wait"), make(chan []byte)
	go func() { closed <- must(os.ReadFile(pipe)) }()
	result := b.run()[0]
	<-closed
	assert.Equal(t, step.ClosedTimeout, result.CloseReason)
	assert.Equal(t, scoring.OutcomeFailed, result.Outcome())
	assert.Equal(t, "partial", result.Output)
}

func TestAnInterruptedTrialIsTornDownAndNotCounted(t *testing.T) {
	b := newBench(t, lookUp+"hooks: {teardown: touch torn}")
	pipe, closed := holdPipe(b, "wait"), make(chan []byte)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		held := must(os.Open(pipe))
		defer held.Close()
		interrupt()
		closed <- must(io.ReadAll(held))
	}()
	results, err := b.try(ctx)
	<-closed
	require.NoError(t, err)
	assert.Empty(t, results)
	assert.Equal(t, interruption, b.stored[0].Spoiled)
	assert.FileExists(t, filepath.Join(b.Suite, "torn"))
}

func TestHooksTakeTurnsAndAFailedOneSpoils(t *testing.T) {
	b := newBench(t, lookUp+`hooks:
  setup: echo up >> order; test -e ready || ! touch ready
  teardown: echo down >> order`)
	order := filepath.Join(b.Suite, "order")
	b.Trials, b.Reruns, b.Hooks.Setup = 3, 1, `echo "$WIRESCORE_TASK" >> `+order
	var reruns []string
	for _, result := range b.run() {
		assertPassed(t, result)
		reruns = append(reruns, result.Reruns...)
	}
	assert.Equal(t, []string{"the setup hook failed: exit status 1"}, reruns)
	assert.Equal(t, strings.Repeat("shop\nup\ndown\n", 4), string(must(os.ReadFile(order))))
}

func TestWrittenFilesAreBoundedAndLinksAreNotFollowed(t *testing.T) {
	f := must(newFolder(nil))
	defer f.remove()
	outside := filepath.Join(f.private, "secret")
	require.NoError(t, os.WriteFile(outside, []byte("secret"), 0o600))
	require.NoError(t, os.Symlink(outside, filepath.Join(f.work, "link")))
	require.NoError(t, syscall.Mkfifo(filepath.Join(f.work, "pipe"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(f.work, "binary"), []byte{1, 0, 2}, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(f.work, "long"), []byte(strings.Repeat("a", maxFileContent+5)), 0o600))
	assert.Equal(t, []step.File{
		{Path: "binary", Size: 3, Truncated: true},
		{Path: "long", Size: maxFileContent + 5, Content: strings.Repeat("a", maxFileContent), Truncated: true},
	}, f.written())
}
