package agent

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/wirescore/wirescore/internal/child"
	"github.com/wirescore/wirescore/internal/runner/process"
)

// farewell is how long a chat agent may take to leave once its input has ended.
const farewell = 5 * time.Second

// chat keeps one process for the whole conversation. Each user message is a
// JSON line on its stdin, and it answers each with a JSON line on its stdout.
type chat struct {
	*command
	ctx   context.Context
	trial Trial

	stop   context.CancelFunc
	stdin  io.WriteCloser
	stdout *bufio.Reader
	exited chan int
}

func (c *chat) Say(text string) (string, error) {
	if c.exited == nil {
		if err := c.start(text); err != nil {
			return "", fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	// Writing apart from reading lets an agent print before it reads. A failure shows as a missing answer.
	go func() { _ = json.NewEncoder(c.stdin).Encode(Message{"user", text}) }()
	for {
		line, err := c.stdout.ReadSlice('\n')
		_, _ = c.trial.Log.Write(line)
		var reply Message
		if json.Unmarshal(line, &reply) == nil && reply.Role == "assistant" {
			return reply.Content, nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", errors.New(`the agent ended without a line {"role": "assistant", "content": …}`)
		}
	}
}

func (c *chat) start(input string) (err error) {
	var ctx context.Context
	ctx, c.stop = context.WithCancel(c.ctx)
	cmd := c.prepare(ctx, c.trial, input)
	output, stdout := io.Pipe()
	cmd.Stdout = stdout
	if c.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		c.stop()
		return err
	}
	c.stdout, c.exited = bufio.NewReaderSize(output, maxAnswer), make(chan int, 1)
	go func() {
		_ = process.Wait(cmd) // the exit code says it all
		_ = stdout.Close()
		c.exited <- child.ExitCode(cmd.ProcessState)
	}()
	return nil
}

func (c *chat) End() *int {
	if c.exited == nil {
		return nil
	}
	defer c.stop()
	_ = c.stdin.Close()
	patience := time.AfterFunc(farewell, c.stop)
	_, _ = io.Copy(c.trial.Log, c.stdout)
	code := <-c.exited
	if !patience.Stop() {
		return nil // it had answered, and the signal that ended it was ours
	}
	return &code
}
