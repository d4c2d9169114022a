//go:build e2e

// Package builder_test builds a Collector with the official builder, as a third party would, and scores a run through it.
package builder_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

const (
	traceID = "0102030405060708090a0b0c0d0e0f10"
	span    = `{"traceId":"` + traceID + `","spanId":"000000000000000%d","startTimeUnixNano":"%[1]d000000000","endTimeUnixNano":"9000000000","attributes":[%s]}`
)

// recoveredRun is an instrumented agent's trace, whose tool fails and then works.
func recoveredRun() string {
	text := func(key, value string) string {
		return fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, key, value)
	}
	call := text("gen_ai.tool.name", "get_order") + "," + text("gen_ai.tool.call.arguments", `{"id":"A1"}`) + ","
	return `{"resourceSpans":[{"resource":{"attributes":[` + text("service.name", "shop") + `]},"scopeSpans":[{"spans":[` +
		fmt.Sprintf(span, 1, call+text("gen_ai.tool.call.result", "Error: timeout")) + "," +
		fmt.Sprintf(span, 2, call+text("gen_ai.tool.call.result", "open")) + `]}]}]}`
}

func TestAThirdPartyCollectorScoresARun(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "tool", "-modfile", "tools/go.mod", "builder", "--config", "configs/builder.yaml")
	build.Dir = "../.."
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)

	data, otlp, metrics := t.TempDir(), freeport.Port(), freeport.Port()
	collector := exec.CommandContext(t.Context(), filepath.FromSlash("../../_build/otelcol-wirescore"),
		"--config", "../../configs/collector-standalone.yaml",
		"--set", "processors::wirescore::timeouts::foreign_ended=100ms", "--set", "exporters::wirescore_metrics::zero_hold=0s")
	collector.Env = append(os.Environ(), "WIRESCORE_DATA="+data, "OTLP_PORT="+otlp, "METRICS_PORT="+metrics)
	collector.Stderr = t.Output()
	require.NoError(t, collector.Start())

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		reply, err := http.Post("http://localhost:"+otlp+"/v1/traces", "application/json", strings.NewReader(recoveredRun()))
		require.NoError(c, err)
		defer reply.Body.Close()
		require.Equal(c, http.StatusOK, reply.StatusCode)
	}, time.Minute, 100*time.Millisecond)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		reply, err := http.Get("http://localhost:" + metrics + "/metrics")
		require.NoError(c, err)
		defer reply.Body.Close()
		page, err := io.ReadAll(reply.Body)
		require.NoError(c, err)
		require.Contains(c, string(page), `wirescore_failure_episodes_total{agent="shop",layer="tool",outcome="recovered"} 1`)
	}, time.Minute, 100*time.Millisecond)
	require.NoError(t, collector.Process.Signal(os.Interrupt))
	require.NoError(t, collector.Wait())

	runs, err := store.Open(data)
	require.NoError(t, err)
	defer runs.Close()
	doc, err := runs.Get(t.Context(), traceID)
	require.NoError(t, err)
	assert.Equal(t, scoring.Recovery{Episodes: 1, Recovered: 1}, doc.Scorecard.Recovery)
}
