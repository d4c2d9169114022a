//go:build e2e

package kafka

import (
	"maps"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/e2e/internal/helpdesk"
	"github.com/wirescore/wirescore/e2e/internal/testkit"
)

var plots = []helpdesk.Plot{helpdesk.Smooth, helpdesk.Recovers, helpdesk.GivesUp, helpdesk.Loops, helpdesk.Violates}

const runs = 40

// begin opens all the runs, so that their spans interleave.
func begin(t *testing.T, proxies ...proxy) (open []*helpdesk.Conversation) {
	for i := range runs {
		open = append(open, proxies[i%len(proxies)].Begin(t, plots[i%len(plots)]))
	}
	return open
}

func finish(open []*helpdesk.Conversation) {
	for _, conversation := range open {
		conversation.Finish()
	}
}

// outcomes maps the id of each stored run to its outcome, and fails if two servers hold the same run.
func outcomes(t require.TestingT, servers ...*testkit.Server) map[string]string {
	all := map[string]string{}
	for _, server := range servers {
		for _, run := range gjson.Get(server.Get(t, "/api/runs?limit=1000"), "runs").Array() {
			require.NotContains(t, all, run.Get("id").Str)
			all[run.Get("id").Str] = run.Get("outcome").Str
		}
	}
	return all
}

// unrepeatable are the series that depend on timing, or on which process holds the proxy.
var unrepeatable = regexp.MustCompile(`^proxy_|_seconds_(sum|bucket)|^last_run|^open_bytes|reason="late"`)

func TestScaledOutCountsEqualThoseOfOneProcess(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	scorers := []*testkit.Server{c.startScorer("a"), c.startScorer("b")}
	sidecars := []proxy{c.startSidecar("--content", "--idle", "5s"), c.startSidecar("--content", "--idle", "5s")}
	single := startProxy(t, nil, "serve", "--tasks", c.task, "--idle", "5s")
	c.awaitScorers(2)

	finish(begin(t, single))
	finish(begin(t, sidecars...))
	testkit.Eventually(t, func(t *assert.CollectT) {
		require.Len(t, outcomes(t, single.Server), runs)
		require.Len(t, outcomes(t, scorers...), runs)
		want := counts(t, single.Server)
		require.Equal(t, 8.0, want[`tool_calls_total{agent="shop",status="ok",tool="refund"}`], "the youngest series no longer read zero")
		require.Equal(t, 8.0, want[`failure_episodes_total{agent="shop",layer="tool",outcome="recovered"}`])
		got := counts(t, scorers...)
		for _, series := range []map[string]float64{want, got} {
			maps.DeleteFunc(series, func(name string, _ float64) bool { return unrepeatable.MatchString(name) })
		}
		assert.InDeltaMapValues(t, want, got, 1e-9)
	})
	for _, scorer := range scorers {
		assert.NotEmpty(t, outcomes(t, scorer), "each scorer has a share")
	}

	t.Log("the broker crashes while runs go on, and comes back")
	c.brokerProcess.Kill()
	finish(begin(t, sidecars...))
	testkit.Eventually(t, func(t *assert.CollectT) {
		for _, sidecar := range sidecars {
			assert.Contains(t, sidecar.Log(), "spans wait")
		}
	})
	c.startBroker()
	testkit.Eventually(t, func(t *assert.CollectT) {
		assert.Len(t, outcomes(t, scorers...), 2*runs)
		assert.Equal(t, 2*counts(t, single.Server)[passed], counts(t, scorers...)[passed])
	})
	assert.Zero(t, counts(t, scorers...)[partial])
}

const passed, partial = `runs_total{agent="shop",outcome="passed"}`, `runs_total{agent="shop",outcome="partial"}`
