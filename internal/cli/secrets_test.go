//go:build unix

package cli

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/freeport"
)

const redacted = "[REDACTED:"

var plantedSecret = regexp.MustCompile(`(?i)` + plantedMark + `\w*|` + plantedAccount)

// search is a site whose every output is searched for the planted secrets.
type search struct {
	*site
	upstream string
	// files holds what commands were asked to write.
	files string
}

func (s *search) clean(where, text string) string {
	s.t.Helper()
	assert.Empty(s.t, plantedSecret.FindAllString(text, 5), where)
	return text
}

func (s *search) wirescore(args ...string) string {
	s.t.Helper()
	cmd := s.command(args...)
	cmd.Dir, cmd.Env = s.files, append(cmd.Env, "LEAKY_URL="+s.upstream, "SHOP_API_KEY="+planted("variable"))
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, "%s", output)
	return s.clean(strings.Join(args, " "), string(output))
}

func (s *search) input(name, content string) string {
	path := filepath.Join(s.t.TempDir(), name)
	require.NoError(s.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *search) page(srv *server, path string) string {
	status, body := srv.getAs(path, planted("listenerToken"))
	assert.Equal(s.t, http.StatusOK, status, path)
	return s.clean(path, body)
}

// folder also checks that nobody else can read anything of the data but certificates.
func (s *search) folder(root string) (names []string) {
	require.NoError(s.t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(s.t, err)
		info, err := entry.Info()
		require.NoError(s.t, err)
		content, _ := os.ReadFile(path)
		if root == s.data && (!strings.Contains(string(content), "BEGIN CERTIFICATE") || strings.Contains(string(content), "PRIVATE KEY")) {
			assert.Zero(s.t, info.Mode().Perm()&0o077, "%s has the mode %s", path, info.Mode())
		}
		s.clean(path, string(content))
		names = append(names, entry.Name())
		return nil
	}))
	return names
}

func (s *search) startWithToken(env []string, args ...string) *server {
	srv := s.start(append(env, "WIRESCORE_TOKEN="+planted("listenerToken")), args...)
	client := agentClient("http://agent=shop:"+planted("listenerToken")+"@"+srv.proxy, filepath.Join(s.data, "ca.pem"))
	require.NoError(s.t, sendLeaks(client, s.upstream, planted("listenerToken")))
	return srv
}

func TestPlantedSecretsAppearInNoOutput(t *testing.T) {
	t.Parallel()
	upstream := httptest.NewTLSServer(http.HandlerFunc(serveLeaks))
	defer upstream.Close()
	s := &search{site: newSite(t), upstream: upstream.URL, files: t.TempDir()}
	agent := []string{"--", "leaky", "--api-key", planted("commandLine")}

	// Started first, serve keeps the write-ahead log in place until it has been searched.
	otlp := freeport.Address()
	serve := s.startWithToken(nil, "serve", "--idle", "1s", "--otlp", otlp)
	response, err := http.Post("http://"+otlp+"/v1/traces", "application/json", strings.NewReader(leakyTrace()))
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode)

	s.wirescore(append([]string{"run", "--out", "run.json", "--record", "run.tape"}, agent...)...)
	id := s.runFrom("run")
	assert.Contains(t, s.wirescore("show", id, "--full"), "The deployment has "+redacted)
	s.wirescore("promote", id, "--out", "task.yaml")
	suite := s.input("task.yaml", "{task_id: deploy, input: Check, expected: {must_contain: [healthy]}}")
	s.wirescore(append([]string{"eval", suite, "--trials", "1", "--out", "trials.jsonl", "--allow", upstream.Listener.Addr().String()}, agent...)...)
	for name, content := range map[string]string{"a.har": leakyHAR(), "a.jsonl": leakyTranscript(), "a.otlp.json": leakyTrace()} {
		assert.Contains(t, s.wirescore("score", s.input(name, content), "--json", "--store"), redacted, name)
	}

	var exported atomic.Bool
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if spans, _ := io.ReadAll(r.Body); strings.Contains(s.clean("spans", string(spans)), redacted) {
			exported.Store(true)
		}
	}))
	defer collector.Close()
	proxy := s.startWithToken([]string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL}, "proxy", "--content")
	s.page(proxy, "/metrics")
	proxy.stop()
	assert.True(t, exported.Load())

	for _, run := range s.storedRuns() {
		s.page(serve, "/api/runs/"+run.ID)
	}
	for _, path := range []string{"/metrics", "/api/runs", "/api/facets", "/api/evaluations", "/api/reviews"} {
		s.page(serve, path)
	}
	assert.Contains(t, s.folder(s.data), "wirescore.db-wal")
	serve.stop()
	s.clean("the logs", serve.log()+proxy.log())

	// The store is compressed, so its runs are searched as they come out too.
	s.runFrom("live")
	for _, command := range []string{"runs --json", "export", "export --format transcript", "export --format har --source eval"} {
		assert.Contains(t, s.wirescore(strings.Fields(command)...), redacted, command)
	}
	for _, format := range []string{"text", "json", "html", "markdown", "csv", "junit"} {
		s.wirescore("report", "all", "--format", format)
	}
	s.wirescore("failures")
	s.folder(s.data)
	assert.Subset(t, s.folder(s.files), []string{"run.json", "run.tape", "trials.jsonl", "task.yaml"})
}

// runFrom returns the id of a stored run that the command made.
func (s *search) runFrom(source string) string {
	for _, run := range s.storedRuns() {
		if string(run.Source) == source {
			return run.ID
		}
	}
	require.FailNow(s.t, "no run is stored", source)
	return ""
}
