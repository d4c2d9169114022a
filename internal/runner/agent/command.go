package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/internal/child"
	"github.com/wirescore/wirescore/internal/runner/process"
)

// maxVariable is under the smallest limit that a system puts on one variable.
const maxVariable = 32_000

type command struct {
	argv []string
	env  []string
	dir  string
	chat bool
}

func newCommand(spec Spec) (Agent, error) {
	project, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	c := &command{argv: slices.Concat(spec.Command, spec.Args), dir: spec.Dir, chat: spec.Chat}
	if c.dir == "" {
		for i := 1; i < len(c.argv); i++ {
			c.argv[i] = anchored(c.argv[i])
		}
	} else if info, err := os.Stat(c.dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the agent's folder %s does not exist", c.dir)
	}
	if c.argv[0], err = exec.LookPath(c.argv[0]); err != nil {
		return nil, fmt.Errorf("cannot run the agent: %w", err)
	}
	if c.argv[0], err = filepath.Abs(c.argv[0]); err != nil {
		return nil, err
	}
	// Python finds "-m package" through the working folder, which is now the trial's.
	modules := strings.TrimPrefix(os.Getenv("PYTHONPATH")+string(os.PathListSeparator)+project, string(os.PathListSeparator))
	c.env = []string{"WIRESCORE_PROJECT=" + project}
	if slices.Contains(c.argv, "-m") {
		c.env = append(c.env, "PYTHONPATH="+modules)
	}
	for name, value := range spec.Env {
		c.env = append(c.env, name+"="+value)
	}
	return c, nil
}

// anchored makes an argument absolute if it names a file from here, since the
// agent runs elsewhere. A bare word such as "run" is left alone even if a folder has that name.
func anchored(arg string) string {
	if flag, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(flag, "-") {
		return flag + "=" + anchored(value)
	}
	info, err := os.Stat(arg)
	if err != nil || info.IsDir() && !strings.ContainsAny(arg, `./\`) {
		return arg
	}
	if absolute, err := filepath.Abs(arg); err == nil {
		return absolute
	}
	return arg
}

func (c *command) Begin(ctx context.Context, trial Trial) Conversation {
	if c.chat {
		return &chat{command: c, ctx: ctx, trial: trial}
	}
	return &restarts{command: c, ctx: ctx, trial: trial}
}

// prepare makes the process that answers input.
func (c *command) prepare(ctx context.Context, trial Trial, input string) *exec.Cmd {
	cmd := process.Command(ctx, c.argv...)
	cmd.Dir = cmp.Or(c.dir, trial.Dir)
	cmd.Env = slices.Concat(trial.Env, c.env)
	if dir, err := filepath.Abs(cmd.Dir); err == nil {
		cmd.Env = append(cmd.Env, "PWD="+dir)
	}
	if len(input) <= maxVariable && !strings.ContainsRune(input, 0) {
		cmd.Env = append(cmd.Env, "WIRESCORE_INPUT="+input)
	}
	cmd.Stderr = trial.Log
	return cmd
}

// restarts runs the command once for each of the user's messages.
type restarts struct {
	*command
	ctx      context.Context
	trial    Trial
	history  []Message
	exitCode *int
}

func (r *restarts) Say(text string) (string, error) {
	historyFile := filepath.Join(r.trial.Private, "history.json")
	history, _ := json.Marshal(append([]Message{}, r.history...)) // never null, and strings cannot fail
	if err := os.WriteFile(historyFile, history, 0o600); err != nil {
		return "", fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	var stdout answerBuffer
	cmd := r.prepare(r.ctx, r.trial, text)
	cmd.Env = append(cmd.Env, "WIRESCORE_HISTORY="+historyFile, "WIRESCORE_TURN="+strconv.Itoa(len(r.history)/2+1))
	cmd.Stdin = strings.NewReader(text)
	cmd.Stdout = io.MultiWriter(&stdout, r.trial.Log)
	if err := cmd.Start(); err != nil {
		return "", fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	err := process.Wait(cmd)
	r.exitCode = new(child.ExitCode(cmd.ProcessState))
	answer := strings.ToValidUTF8(string(bytes.TrimSpace(stdout.kept)), "\uFFFD")
	r.history = append(r.history, Message{"user", text}, Message{"assistant", answer})
	return answer, err
}

func (r *restarts) End() *int { return r.exitCode }

// answerBuffer keeps the end of a command's output, which is where the answer is.
type answerBuffer struct{ kept []byte }

func (b *answerBuffer) Write(p []byte) (int, error) {
	b.kept = append(b.kept, p...)
	b.kept = b.kept[max(0, len(b.kept)-maxAnswer):]
	return len(p), nil
}
