//go:build e2e

package prometheus

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/e2e/internal/helpdesk"
	"github.com/wirescore/wirescore/e2e/internal/testkit"
)

var queryVariables = map[string]string{"$agent": ".*", "$task": ".*", "$window": "30m", "$__range": "6h", "$__rate_interval": "1m"}

func TestEveryPanelHasData(t *testing.T) {
	t.Parallel()
	s := startStack(t)
	for _, plot := range []helpdesk.Plot{helpdesk.Smooth, helpdesk.Recovers, helpdesk.GivesUp, helpdesk.Loops, helpdesk.Violates} {
		s.agent("shop").Play(t, 2, plot)
	}
	testkit.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, 10.0, s.value(t, "sum(wirescore_task_runs_total)"))
		assert.Equal(t, 2.0, s.value(t, `sum(wirescore_tool_calls_total{tool="refund"})`))
	})

	files, err := filepath.Glob("../../dashboards/json/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, panel := range gjson.GetBytes(content, "panels").Array() {
			t.Run(filepath.Base(file)+"/"+panel.Get("title").Str, func(t *testing.T) {
				require.NotEmpty(t, panel.Get("targets").Array())
				for _, target := range panel.Get("targets").Array() {
					s.checkTarget(t, target, panel.Get("fieldConfig.defaults.links.0.url").Str)
				}
			})
		}
	}
}

func (s *stack) checkTarget(t *testing.T, target gjson.Result, link string) {
	query := interpolate(t, target.Get("expr").Str, queryVariables)
	all := s.api(t, "query", query).Get("result").Array()
	known := slices.IndexFunc(all, func(series gjson.Result) bool { return !math.IsNaN(series.Get("value.1").Float()) })
	require.GreaterOrEqual(t, known, 0, "no number from %s", query)

	if target.Get("exemplar").Bool() {
		run := s.api(t, "query_exemplars", query).Get("0.exemplars.0.labels.run_id").Str
		require.NotEmpty(t, run, "no exemplar from %s", query)
		assert.Equal(t, run, gjson.Get(s.wirescore.Get(t, "/api/runs/"+run), "id").Str)
	}
	if link != "" {
		s.checkLink(t, link, all[known])
	}
}

// checkLink follows a series' link, and asks the API what the page would.
func (s *stack) checkLink(t *testing.T, link string, series gjson.Result) {
	values := map[string]string{
		"${page:raw}":        "",
		"${__from:date:iso}": time.Now().UTC().Add(-time.Hour).Format("2006-01-02T15:04:05.000Z"),
		"${__to:date:iso}":   time.Now().UTC().Format("2006-01-02T15:04:05.000Z"),
	}
	for name, value := range series.Get("metric").Map() {
		values["${__field.labels."+name+":percentencode}"] = value.Str
	}
	path := interpolate(t, link, values)
	s.wirescore.Get(t, path)
	runs := gjson.Get(s.wirescore.Get(t, "/api"+path), "runs").Array()
	if series.Get("value.1").Float() > 0 {
		assert.NotEmpty(t, runs, path)
	}
}
