package metricsexporter

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exportertest"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

type rig struct {
	t        *testing.T
	exporter exporter.Traces
	registry *prometheus.Registry
}

func start(t *testing.T, zeroHold time.Duration) rig {
	r, config := rig{t: t, registry: prometheus.NewRegistry()}, defaultConfig()
	config.ZeroHold = zeroHold
	var err error
	r.exporter, err = NewFactory(WithRegistry(r.registry)).CreateTraces(t.Context(), exportertest.NewNopSettings(Type), config)
	require.NoError(t, err)
	require.NoError(t, r.exporter.Start(t.Context(), componenttest.NewNopHost()))
	return r
}

func (r rig) send(id string, change func(*scoring.Document)) {
	start := time.Unix(100, 0)
	doc := &scoring.Document{
		Run: step.Run{ID: id, Labels: step.Labels{Agent: "shop"}, Start: start, End: start.Add(3 * time.Second), Steps: []step.Step{
			{Common: step.Common{Kind: step.KindLLM, Start: start, End: start.Add(2 * time.Second)}, LLM: step.LLM{Model: "m", Usage: step.Usage{InputTokens: new(int64(30))}}},
			{Common: step.Common{Kind: step.KindTool, Status: step.StatusError}, Tool: step.Tool{Name: "get"}},
		}},
		Scorecard: scoring.Scorecard{
			Passed: new(false), Process: new(50.0), Violations: 1, WastedSteps: 2, Cost: scoring.Cost{USD: new(0.25)},
			Task:        &scoring.TaskInfo{ID: "order"},
			Episodes:    []scoring.Episode{{Layer: scoring.LayerTool, Outcome: scoring.EpisodeStuck}, {Layer: scoring.LayerTool, Outcome: scoring.EpisodeStuck, Guarded: true}},
			Loops:       []scoring.Loop{{Kind: scoring.LoopCycle}},
			Checkpoints: []scoring.Checkpoint{{Outcome: scoring.CheckpointLate}},
			Findings:    []scoring.Finding{{Cause: scoring.CauseLoop, Severity: scoring.SeverityError}},
		},
	}
	if change != nil {
		change(doc)
	}
	require.NoError(r.t, r.exporter.ConsumeTraces(r.t.Context(), processor.Traces(doc, false)))
}

func (r rig) scrape() string {
	request, reply := httptest.NewRequest(http.MethodGet, "/metrics", nil), httptest.NewRecorder()
	request.Header.Set("Accept", "application/openmetrics-text")
	Handler(r.registry).ServeHTTP(reply, request)
	require.Equal(r.t, http.StatusOK, reply.Code, reply.Body)
	return reply.Body.String()
}

const failedRuns = `wirescore_runs_total{agent="shop",outcome="failed"} `

func TestARunCountsOnceInEveryFamily(t *testing.T) {
	r := start(t, 0)
	r.send("r1", nil)
	r.send("r1", nil)
	page := r.scrape()
	for _, line := range []string{
		`runs_total{agent="shop",outcome="failed"} 1.0`,
		`runs_total{agent="shop",outcome="passed"} 0.0`,
		`failure_episodes_total{agent="shop",layer="tool",outcome="stuck"} 1.0`,
		`loops_total{agent="shop",kind="cycle"} 1.0`,
		`checkpoints_total{agent="shop",outcome="late",task="order"} 1.0`,
		`score_ratio_sum{agent="shop",dimension="process"} 0.5`,
		`score_ratio_count{agent="shop",dimension="result"} 0`,
		`findings_total{agent="shop",cause="loop"} 1.0`,
		`violations_total{agent="shop"} 1.0`,
		`wasted_steps_total{agent="shop"} 2.0`,
		`cost_usd_total{agent="shop"} 0.25`,
		`tokens_total{agent="shop",model="m",type="input"} 30.0`,
		`model_duration_seconds_sum{agent="shop",model="m"} 2.0`,
		`tool_calls_total{agent="shop",status="error",tool="get"} 1.0`,
		`tool_duration_seconds_count{agent="shop",tool="get"} 0`,
		`dropped_total{item="span",reason="late"} 0.0`,
	} {
		assert.Contains(t, page, "\nwirescore_"+line)
	}
	assert.Regexp(t, `outcome="stuck"} 1.0 # {.*run_id="r1"`, page)
	problems, err := testutil.GatherAndLint(r.registry)
	require.NoError(t, err)
	assert.Empty(t, problems)
}

func TestPartialRunsAndTrialsStayOutOfScores(t *testing.T) {
	r := start(t, 0)
	r.send("partial", func(d *scoring.Document) { d.Partial = true })
	r.send("trial", func(d *scoring.Document) { d.Source = step.SourceEval })
	r.send("replay", func(d *scoring.Document) { d.Replay = true })
	page := r.scrape()
	for _, line := range []string{
		failedRuns + "0.0", `runs_total{agent="shop",outcome="partial"} 1.0`, `layer="tool",outcome="stuck"} 0.0`,
		`score_ratio_count{agent="shop",dimension="process"} 0`, `offline_runs_total{source="eval"} 1.0`, `offline_runs_total{source="replay"} 1.0`,
	} {
		assert.Contains(t, page, line)
	}
}

func TestNewSeriesAreScrapedAtZeroFirst(t *testing.T) {
	type scrape struct {
		after time.Duration
		want  string
	}
	for name, scrapes := range map[string][]scrape{
		"every 15s":        {{time.Second, "0"}, {14 * time.Second, "0"}, {15 * time.Second, "1"}},
		"every minute":     {{59 * time.Second, "0"}, {time.Minute, "1"}},
		"once, long after": {{2 * time.Minute, "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := start(t, defaultConfig().ZeroHold)
				r.send("r1", nil)
				for _, s := range scrapes {
					time.Sleep(s.after)
					assert.Contains(t, r.scrape(), failedRuns+s.want)
				}
			})
		})
	}
}

func TestInventedNamesLeaveTheSeriesBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, 0)
		atRest := strings.Count(r.scrape(), "\n")
		invent := func(from, to int) int {
			for i := from; i < to; i++ {
				junk := fmt.Sprint(i, "\xff\n\"", strings.Repeat("长", 99))
				r.send(junk, func(d *scoring.Document) {
					d.Agent, d.Steps[0].Model, d.Steps[1].Name, d.Scorecard.Task.ID = junk, junk, junk, junk
					d.Scorecard.Loops[0].Kind, d.Scorecard.Violations = scoring.LoopKind(junk), -1
				})
			}
			return strings.Count(r.scrape(), "\n")
		}
		assert.Equal(t, invent(0, 1000), invent(1000, 10_000))
		assert.Contains(t, r.scrape(), `wirescore_runs_total{agent="other",outcome="failed"} 9900`)
		time.Sleep(25 * time.Hour)
		assert.Equal(t, atRest, strings.Count(r.scrape(), "\n"))
	})
}

func TestAnOpenPortNeedsAuth(t *testing.T) {
	config := defaultConfig()
	require.NoError(t, config.Validate())
	config.Server.GetOrInsertDefault().NetAddr.Endpoint = ":9464"
	assert.ErrorContains(t, config.Validate(), "needs auth")
}
