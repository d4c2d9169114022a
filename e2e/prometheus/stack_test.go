//go:build e2e

package prometheus

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/e2e/internal/helpdesk"
	"github.com/wirescore/wirescore/e2e/internal/testkit"
	"github.com/wirescore/wirescore/internal/freeport"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	configs = "../../configs"
	token   = "the-operators-token"
)

func program(t *testing.T, name string) string {
	return testkit.Tool(t, "prometheus", "usr", "bin", name)
}

// stack is wirescore, Prometheus and Alertmanager with the shipped files, and a webhook to page.
type stack struct {
	wirescore         *testkit.Server
	proxy, prometheus string

	mu    sync.Mutex
	pages []gjson.Result
}

// shipped copies a file of configs/ into dir, with the old, new pairs replaced.
func shipped(t *testing.T, dir, name string, pairs ...string) string {
	content, err := os.ReadFile(filepath.Join(configs, name))
	require.NoError(t, err)
	for pair := range slices.Chunk(pairs, 2) {
		require.Contains(t, string(content), pair[0])
	}
	return write(t, dir, name, strings.NewReplacer(pairs...).Replace(string(content)))
}

func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func startStack(t *testing.T) *stack {
	dir, alertmanager := t.TempDir(), freeport.Address()
	s := &stack{proxy: freeport.Address(), prometheus: freeport.Address()}
	s.wirescore = testkit.StartServer(t, token, nil, "serve", "--proxy", s.proxy, "--idle", "1s", "--tasks", write(t, dir, "task.yaml", helpdesk.Task))
	// An idle sidecar is the second target, for the metrics that only it has.
	sidecar := testkit.StartServer(t, token, []string{"OTEL_TRACES_EXPORTER=none"}, "proxy", "--proxy", freeport.Address())

	webhook := httptest.NewServer(http.HandlerFunc(s.receive))
	t.Cleanup(webhook.Close)
	testkit.Start(t, nil, program(t, "prometheus-alertmanager"),
		"--config.file", shipped(t, dir, "alertmanager.yaml", "http://127.0.0.1:5001", webhook.URL, "30s", "1s", "5m", "1s"),
		"--storage.path", t.TempDir(), "--web.listen-address", alertmanager, "--cluster.listen-address=")

	write(t, dir, "alerts.yaml", "")
	testkit.Start(t, nil, program(t, "prometheus"),
		"--config.file", shipped(t, dir, "prometheus.yaml", "15s", "1s", "alertmanager:9093", alertmanager,
			"wirescore:7879", s.wirescore.HTTP+`", "`+sidecar.HTTP, "/run/secrets/wirescore_token", write(t, dir, "token", token)),
		"--storage.tsdb.path", t.TempDir(), "--web.listen-address", s.prometheus, "--enable-feature=exemplar-storage", "--web.enable-lifecycle")
	testkit.Eventually(t, func(t *assert.CollectT) {
		testkit.Get(t, "http://"+alertmanager+"/-/ready", "")
		assert.Equal(t, 2.0, s.value(t, "sum(up)"))
	})

	// The rules come after the first scrape, which takes longer than their shortened waits.
	shipped(t, dir, "alerts.yaml",
		"interval: 1m", "interval: 1s", "for: 5m", "for: 2s", "for: 10m", "for: 30s", "[30m]", "[30s]", "[15m]", "[15s]", "offset 15m", "offset 15s")
	response, err := http.Post("http://"+s.prometheus+"/-/reload", "", nil)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode)
	return s
}

func (s *stack) agent(name string) helpdesk.Agent {
	return helpdesk.Agent{Name: name, Proxy: s.proxy, Token: token}
}

func (s *stack) receive(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages = append(s.pages, gjson.GetBytes(body, "alerts").Array()...)
}

// paged returns what the webhook has received, as "status alert agent" with the description.
func (s *stack) paged() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := map[string]string{}
	for _, page := range s.pages {
		all[page.Get("status").Str+" "+page.Get("labels.alertname").Str+" "+page.Get("labels.agent").Str] = page.Get("annotations.description").Str
	}
	return all
}

func (s *stack) api(t require.TestingT, endpoint, query string) gjson.Result {
	return gjson.Get(testkit.Get(t, "http://"+s.prometheus+"/api/v1/"+endpoint+"?query="+url.QueryEscape(query), ""), "data")
}

// value is the result of a query that has one series.
func (s *stack) value(t require.TestingT, query string) float64 {
	values := s.api(t, "query", query).Get("result.#.value.1").Array()
	require.Len(t, values, 1, query)
	return values[0].Float()
}

// interpolate fills variables in as Grafana would, and fails on one that it does not know.
func interpolate(t *testing.T, text string, values map[string]string) string {
	return regexp.MustCompile(`\$\w+|\$\{[^}]*\}`).ReplaceAllStringFunc(text, func(variable string) string {
		require.Contains(t, values, variable)
		return values[variable]
	})
}
