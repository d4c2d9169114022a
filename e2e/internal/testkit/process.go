package testkit

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/freeport"
)

// Eventually fails the test unless the check comes to hold. It allows for a busy machine.
func Eventually(t testing.TB, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, 2*time.Minute, 200*time.Millisecond)
}

// Process is a server that lives no longer than its test.
type Process struct {
	cmd *exec.Cmd
	log string
}

// Start runs a program with only the given variables. Its output is shown if the test fails.
func Start(t testing.TB, env []string, program string, args ...string) *Process {
	t.Helper()
	p := &Process{cmd: exec.CommandContext(t.Context(), program, args...), log: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(p.log)
	require.NoError(t, err)
	defer log.Close()
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append([]string{"PATH=" + os.Getenv("PATH")}, env...), log, log
	require.NoError(t, p.cmd.Start())
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("%s:\n%s", p.cmd, p.Log())
		}
	})
	return p
}

// Log is the end of what the process has printed.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.log)
	return string(text[max(0, len(text)-4000):])
}

// Stop sends SIGTERM, and waits for the exit.
func (p *Process) Stop() error {
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	return p.cmd.Wait()
}

// Kill ends the process as a crash would.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// Get returns the body of a page that answers 200. The token, if any, is sent as a Bearer token.
func Get(t require.TestingT, url, token string) string {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	require.NoError(t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, "%s: %s", url, body)
	return string(body)
}

// Server is a running 'wirescore serve', 'proxy' or 'gateway'.
type Server struct {
	*Process
	// HTTP is the address of the metrics and the page.
	HTTP, Token string
}

// StartServer runs wirescore behind a token, and returns once it is healthy.
// It has a data folder of its own, unless env names one.
func StartServer(t testing.TB, token string, env []string, args ...string) *Server {
	t.Helper()
	s := &Server{HTTP: freeport.Address(), Token: token}
	env = append([]string{"WIRESCORE_DATA=" + t.TempDir(), "WIRESCORE_TOKEN=" + token}, env...)
	s.Process = Start(t, env, Wirescore, append(args, "--http", s.HTTP)...)
	Eventually(t, func(t *assert.CollectT) { s.Get(t, "/healthz") })
	return s
}

// Get returns the body at a path.
func (s *Server) Get(t require.TestingT, path string) string {
	return Get(t, "http://"+s.HTTP+path, s.Token)
}
