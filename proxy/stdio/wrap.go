package stdio

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// quietTime is how long a silent output is still read after the server has
// exited, when something that it started holds the pipe open.
const quietTime = 500 * time.Millisecond

// Wrapper runs an MCP server as if it were not there.
type Wrapper struct {
	// Proxy is the proxy's URL, as in HTTPS_PROXY. Nil copies nothing.
	Proxy *url.URL
	// Name is the server's name in steps. Empty takes it from the command.
	Name   string
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
}

// Run runs the server to its end, passing signals on. The error says that it could not be run.
func (w Wrapper) Run(argv []string) (*os.ProcessState, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stderr, cmd.SysProcAttr = w.Stderr, dieWithParent()
	if w.Proxy == nil {
		cmd.Stdin, cmd.Stdout = w.Stdin, w.Stdout
		return supervise(cmd, func() {})
	}
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// StdoutPipe would not do: Wait closes it, whatever is still unread.
	output, serverEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer output.Close()
	defer serverEnd.Close()
	cmd.Stdout = serverEnd

	copies := &copier{proxy: w.Proxy, name: serverName(w.Name, argv)}
	stop := copies.start()
	defer func() {
		if err := stop(); err != nil {
			fmt.Fprintf(w.Stderr, "wirescore: the proxy at %s missed some of this MCP session: %v\n", w.Proxy.Host, err)
		}
	}()
	answers, relayed := &patientReader{Reader: output}, make(chan struct{})
	state, err := supervise(cmd, func() {
		_ = serverEnd.Close()
		go relay(input, w.Stdin, &splitter{copier: copies, kind: FromClient})
		go func() {
			defer close(relayed)
			relay(w.Stdout, answers, &splitter{copier: copies, kind: FromServer})
			_ = output.Close()
		}()
	})
	if err == nil {
		answers.outwait(relayed)
		_ = output.Close()
		<-relayed
	}
	return state, err
}

// relay passes on one direction of a session, and its end.
func relay(to io.Writer, from io.Reader, lines *splitter) {
	_, _ = io.Copy(to, io.TeeReader(from, lines)) // A closed pipe is one way for a session to end.
	lines.endLine()
	if closer, ok := to.(io.Closer); ok {
		_ = closer.Close()
	}
}

// supervise starts cmd, calls started, and forwards signals until cmd exits.
func supervise(cmd *exec.Cmd, started func()) (*os.ProcessState, error) {
	runtime.LockOSThread() // Linux ties dieWithParent to the thread.
	defer runtime.UnlockOSThread()
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer close(signals)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		for received := range signals {
			_ = cmd.Process.Signal(received) // It may have just exited.
		}
	}()
	started()
	err := cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = nil
	}
	return cmd.ProcessState, err
}

// patientReader can tell a silent source from a slow consumer.
type patientReader struct {
	io.Reader
	// steps is odd during a Read.
	steps atomic.Int64
}

func (r *patientReader) Read(p []byte) (int, error) {
	r.steps.Add(1)
	defer r.steps.Add(1)
	return r.Reader.Read(p)
}

// outwait returns when done is closed, or one Read has lasted for quietTime.
func (r *patientReader) outwait(done <-chan struct{}) {
	for {
		before := r.steps.Load()
		select {
		case <-done:
			return
		case <-time.After(quietTime):
			if before%2 == 1 && r.steps.Load() == before {
				return
			}
		}
	}
}

// serverName looks past launchers, so that `npx -y @acme/files@2` is "files".
// It stops at any other flag, whose value might be a secret.
func serverName(given string, argv []string) string {
	if given != "" {
		return given
	}
	launchers := []string{"npx", "uvx", "uv", "pipx", "bunx", "bun", "deno", "node", "python", "go", "java", "sh", "bash", "run"}
	var name string
	for _, arg := range argv {
		if slices.Contains([]string{"-y", "--yes", "-m", "-u", "-q", "-jar"}, arg) {
			continue
		}
		if strings.HasPrefix(arg, "-") {
			break
		}
		word, _, _ := strings.Cut(path.Base(filepath.ToSlash(arg)), "@")
		if word = strings.TrimSuffix(word, path.Ext(word)); word != "" && word != "run" {
			name = word
		}
		if !slices.Contains(launchers, strings.TrimRight(word, "0123456789")) {
			break
		}
	}
	if name == "" {
		return "server"
	}
	return name
}
