//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/scoring"
)

const (
	patience = 30 * time.Second
	poll     = 25 * time.Millisecond
)

// site is a data folder and a model, shared by the processes of one test.
type site struct {
	t     *testing.T
	model *testModel
	data  string
}

func newSite(t *testing.T) *site {
	return &site{t: t, model: startTestModel(t), data: filepath.Join(t.TempDir(), "data")}
}

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), "wirescore", args...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, s.model.environment(s.data)...)
	return cmd
}

func (s *site) storedRuns() (docs []scoring.Document) {
	out, err := s.command("runs", "--json").Output()
	require.NoError(s.t, err)
	for line := range bytes.Lines(out) {
		var doc scoring.Document
		require.NoError(s.t, json.Unmarshal(line, &doc))
		docs = append(docs, doc)
	}
	return docs
}

// server is a running 'serve' or 'proxy'.
type server struct {
	*site
	cmd         *exec.Cmd
	proxy, http string
	logFile     string
}

func (s *site) start(env []string, args ...string) *server {
	srv := &server{site: s, proxy: freeport.Address(), http: freeport.Address(), logFile: filepath.Join(s.t.TempDir(), "log")}
	srv.cmd = s.command(append(args, "--proxy", srv.proxy, "--http", srv.http)...)
	log, err := os.Create(srv.logFile)
	require.NoError(s.t, err)
	defer log.Close()
	srv.cmd.Env, srv.cmd.Stderr = append(srv.cmd.Env, env...), log
	require.NoError(s.t, srv.cmd.Start())
	s.t.Cleanup(func() { _ = srv.cmd.Wait() })
	srv.awaitLog("serving")
	return srv
}

func (s *server) log() string {
	text, _ := os.ReadFile(s.logFile)
	return string(text)
}

func (s *server) awaitLog(text string) {
	s.t.Helper()
	require.EventuallyWithT(s.t, func(t *assert.CollectT) { assert.Contains(t, s.log(), text) }, patience, poll)
}

func (s *server) get(path string) (status int, body string) { return s.getAs(path, "") }

func (s *server) getAs(path, token string) (status int, body string) {
	response, err := http.Get("http://:" + token + "@" + s.http + path)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (s *server) awaitMetric(pattern string) {
	s.t.Helper()
	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		_, page := s.get("/metrics")
		assert.Regexp(t, "(?m)^"+pattern+"$", page)
	}, patience, poll)
}

func (s *server) client() *http.Client {
	return agentClient("http://"+s.proxy, filepath.Join(s.data, "ca.pem"))
}

func (s *server) converse(prompt string) {
	s.t.Helper()
	answer, err := converse(s.client(), s.model.URL+"/v1", prompt)
	require.NoError(s.t, err)
	require.Equal(s.t, "Order A1 is open.", answer)
}

func (s *server) stop() {
	s.t.Helper()
	require.NoError(s.t, s.cmd.Process.Signal(syscall.SIGTERM))
	require.NoError(s.t, s.cmd.Wait(), s.log())
}

func TestCtrlCReachesTheAgentOnceAndTheRunIsScored(t *testing.T) {
	t.Parallel()
	for name, target := range map[string]int{"to wirescore": 1, "to its group": -1} {
		t.Run(name, func(t *testing.T) {
			cmd := newSite(t).command("run", "--", "agent", "look", "and", "wait")
			var stderr strings.Builder
			cmd.Stderr, cmd.SysProcAttr = &stderr, &syscall.SysProcAttr{Setsid: true}
			pipe, err := cmd.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, cmd.Start())
			stdout := bufio.NewReader(pipe)
			_, err = stdout.ReadString('\n')
			require.NoError(t, err)

			require.NoError(t, syscall.Kill(target*cmd.Process.Pid, syscall.SIGINT))
			rest, _ := io.ReadAll(stdout)
			assert.EqualError(t, cmd.Wait(), "exit status 130")
			assert.Equal(t, "interrupts: 1\n", string(rest))
			assert.Contains(t, stderr.String(), "2 model calls · 1 tool call")
		})
	}
}
