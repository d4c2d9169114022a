//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

func TestServeCountsAndStoresRuns(t *testing.T) {
	t.Parallel()
	srv := newSite(t).start(nil, "serve", "--idle", "1s")
	srv.converse("flaky")
	srv.converse("loop")
	srv.awaitMetric(`wirescore_loops_total\{.*kind="repeat"\} 1`)
	srv.awaitMetric(`wirescore_failure_episodes_total\{.*layer="tool",outcome="recovered"\} 1`)
	srv.awaitMetric(`wirescore_proxy_requests_total 8`)
	srv.stop()
	assert.Len(t, srv.storedRuns(), 2)
}

func TestSIGTERMLetsAStreamFinish(t *testing.T) {
	t.Parallel()
	srv := newSite(t).start(nil, "serve")
	response, err := postChat(srv.client(), srv.model.URL+"/v1", object{"role": "user", "content": "stream"})
	require.NoError(t, err)
	events := bufio.NewReader(response.Body)
	_, err = events.ReadString('\n')
	require.NoError(t, err)

	require.NoError(t, srv.cmd.Process.Signal(syscall.SIGTERM))
	srv.awaitLog("stopping")
	close(srv.model.release)
	rest, err := io.ReadAll(events)
	require.NoError(t, err)
	assert.Contains(t, string(rest), "[DONE]")
	require.NoError(t, srv.cmd.Wait())

	runs := srv.storedRuns()
	require.Len(t, runs, 1)
	assert.Equal(t, "first last", runs[0].Steps[0].Text)
}

func TestSpansOutlastAnAbsentCollectorAndCarryNoContent(t *testing.T) {
	t.Parallel()
	for protocol, receiver := range map[string]string{"http/protobuf": "http", "grpc": "grpc"} {
		t.Run(receiver, func(t *testing.T) {
			t.Parallel()
			site, otlp := newSite(t), freeport.Address()
			proxy := site.start([]string{
				"OTEL_EXPORTER_OTLP_ENDPOINT=http://" + otlp, "OTEL_EXPORTER_OTLP_PROTOCOL=" + protocol,
				"OTEL_BSP_SCHEDULE_DELAY=20", "OTEL_EXPORTER_OTLP_TIMEOUT=300",
			}, "proxy", "--idle", "1s")
			proxy.converse("a private loop")
			proxy.awaitLog("cannot be reached")

			config := filepath.Join(t.TempDir(), "collector.yaml")
			require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, scoringPipeline, receiver, otlp), 0o600))
			site.start(nil, "serve", "--config", config)
			require.Eventually(t, func() bool { return len(site.storedRuns()) == 1 }, patience, 10*poll)
			proxy.awaitMetric(`wirescore_proxy_dropped_total\{item="span".*\} 0`)

			run := site.storedRuns()[0]
			assert.Equal(t, scoring.OutcomeFailed, run.Outcome())
			assert.Len(t, run.Scorecard.Loops, 1)
			assert.True(t, run.ContentOmitted)
			assert.Empty(t, run.Steps[0].Input)
		})
	}
}

const scoringPipeline = `
receivers: {otlp: {protocols: {%s: {endpoint: "%s"}}}}
extensions: {wirescore_store: }
processors: {wirescore: {sinks: [wirescore_store]}}
exporters: {nop: }
service:
  extensions: [wirescore_store]
  telemetry: {metrics: {level: none}}
  pipelines: {traces: {receivers: [otlp], processors: [wirescore], exporters: [nop]}}
`

func TestSpansBeyondTheBufferAreCountedWhileTrafficFlows(t *testing.T) {
	t.Parallel()
	proxy := newSite(t).start([]string{"OTEL_EXPORTER_OTLP_ENDPOINT=http://" + freeport.Address()}, "proxy", "--content", "--buffer", "1")
	for range 3 {
		proxy.converse("guess " + strings.Repeat("long ", 80_000))
	}
	proxy.awaitMetric(`wirescore_proxy_dropped_total\{item="span".*\} 1`)
}

func TestTrafficGoesOnWhileTheStoreIsLocked(t *testing.T) {
	t.Parallel()
	srv := newSite(t).start(nil, "serve", "--idle", "1s")
	lock, err := srv.database().Begin()
	require.NoError(t, err)

	srv.converse("first")
	srv.awaitLog("locked")
	srv.converse("second")
	require.NoError(t, lock.Rollback())
	srv.stop()
	assert.Len(t, srv.storedRuns(), 2)
}

func TestProcessesShareADataFolderFromTheStart(t *testing.T) {
	t.Parallel()
	const processes = 4
	site := newSite(t)
	var group errgroup.Group
	for range processes {
		group.Go(site.command("run", "--", "agent", "look").Run)
	}
	require.NoError(t, group.Wait())

	runs := site.storedRuns()
	require.Len(t, runs, processes)
	for _, run := range runs {
		assert.Equal(t, step.SourceRun, run.Source)
		assert.Equal(t, scoring.OutcomePassed, run.Outcome())
	}
}
