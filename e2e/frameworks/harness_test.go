//go:build e2e

// Package frameworks_test runs unmodified agents, on real SDKs and frameworks, through the wirescore binary.
package frameworks_test

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/e2e/internal/scripted"
	"github.com/wirescore/wirescore/e2e/internal/testkit"
	"github.com/wirescore/wirescore/scoring"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// apiKey has no known shape, so only having seen it in a header tells wirescore that it is a secret.
const apiKey = "dummy4key4for4the4scripted4model"

var telemetryOff = []string{
	"AWS_EC2_METADATA_DISABLED=true",
	"CREWAI_DISABLE_TELEMETRY=true",
	"CREWAI_DISABLE_VERSION_CHECK=true",
	"CREWAI_TRACING_ENABLED=false",
	"FASTMCP_CHECK_FOR_UPDATES=off",
	"HF_HUB_OFFLINE=1",
	"LANGSMITH_TRACING=false",
	"OPENAI_AGENTS_DISABLE_TRACING=1",
	"PYDANTIC_AI_NO_BANNER=1",
	"PYDANTIC_AI_NO_VERSION_CHECK=1",
}

func python(t *testing.T, environment string) string {
	return testkit.Tool(t, "frameworks", environment, "bin", "python")
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(filepath.FromSlash(path))
	require.NoError(t, err)
	return path
}

// bench is a loopback TLS server, and the environment that points every SDK at it.
type bench struct {
	server *httptest.Server
	dir    string
	env    []string
}

func newBench(t *testing.T, upstream http.Handler) *bench {
	b := &bench{server: httptest.NewUnstartedServer(upstream), dir: t.TempDir()}
	b.server.EnableHTTP2 = true
	b.server.StartTLS()
	t.Cleanup(b.server.Close)
	roots := filepath.Join(b.dir, "roots.pem")
	require.NoError(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: b.server.Certificate().Raw}), 0o600))

	// wirescore reaches loopback directly, and all else through the proxy that it inherits.
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the agent tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(outside.Close)

	url := b.server.URL
	b.env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir, "WIRESCORE_DATA=" + filepath.Join(b.dir, "data"),
		"SSL_CERT_FILE=" + roots, "HTTPS_PROXY=" + outside.URL, "HTTP_PROXY=" + outside.URL,
		"OPENAI_BASE_URL=" + url + "/v1", "OPENAI_API_BASE=" + url + "/v1", "OPENAI_API_KEY=" + apiKey,
		"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + apiKey,
		"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=" + apiKey,
		"AWS_ENDPOINT_URL=" + url, "AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=" + apiKey,
	}, telemetryOff...)
	return b
}

// wirescore runs the binary, and returns its standard output and exit code.
func (b *bench) wirescore(t *testing.T, args ...string) (string, int) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, testkit.Wirescore, args...)
	var stdout bytes.Buffer
	command.Dir, command.Env, command.Stdout, command.Stderr = b.dir, b.env, &stdout, t.Output()
	command.WaitDelay = 10 * time.Second
	require.NoError(t, command.Start())
	_ = command.Wait() // the exit code tells
	return stdout.String(), command.ProcessState.ExitCode()
}

// documents reads the runs that --out wrote.
func (b *bench) documents(t *testing.T, name string) []*scoring.Document {
	data, err := os.ReadFile(filepath.Join(b.dir, name))
	require.NoError(t, err)
	assert.NotContains(t, string(data), apiKey)
	var documents []*scoring.Document
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		documents = append(documents, new(scoring.Document))
		require.NoError(t, decoder.Decode(documents[len(documents)-1]))
	}
	return documents
}

// watched is what came of one agent's run.
type watched struct {
	*scoring.Document
	stdout   string
	exitCode int
}

// watch runs an agent under 'wirescore run' against a model that plays the script to its end.
func watch(t *testing.T, script []scripted.Turn, task string, env []string, agent ...string) watched {
	model := scripted.NewModel(script)
	routes := http.NewServeMux()
	routes.Handle("/", model)
	routes.Handle("/mcp", parcelServer())
	b := newBench(t, routes)
	b.env = append(append(b.env, "PARCELS_URL="+b.server.URL+"/mcp"), env...)
	t.Cleanup(func() {
		if requests := model.Requests(); t.Failed() && len(requests) > 0 {
			t.Logf("the last request was %s", requests[len(requests)-1])
		}
	})

	args := []string{"run", "--out", "run.json"}
	if task != "" {
		args = append(args, "--task", absolute(t, task))
	}
	stdout, exitCode := b.wirescore(t, append(append(args, "--"), agent...)...)
	require.Len(t, model.Requests(), len(script), "the agent should use up the script")
	documents := b.documents(t, "run.json")
	require.Len(t, documents, 1)
	return watched{documents[0], stdout, exitCode}
}
