//go:build e2e

package prometheus

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/e2e/internal/helpdesk"
	"github.com/wirescore/wirescore/e2e/internal/testkit"
)

func TestRules(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{
		"scenarios": {"test", "rules", "testdata/rules_test.yaml"},
		"lint":      {"check", "rules", "--lint-fatal", filepath.Join(configs, "alerts.yaml")},
	} {
		t.Run(name, func(t *testing.T) {
			output, err := exec.CommandContext(t.Context(), program(t, "promtool"), args...).CombinedOutput()
			require.NoError(t, err, string(output))
		})
	}
}

func TestFailingToolsPageAndRecoveryResolves(t *testing.T) {
	t.Parallel()
	s := startStack(t)
	shop := s.agent("shop")

	// This is enough for every ratio alert, and is watched until it has left their windows.
	shop.Play(t, 12, helpdesk.Smooth)
	shop.Play(t, 12, helpdesk.Recovers)
	shop.Play(t, 2, helpdesk.GivesUp)
	const episodes = `sum(increase(wirescore_failure_episodes_total{layer="tool"}[30s]))`
	testkit.Eventually(t, func(t *assert.CollectT) { assert.GreaterOrEqual(t, s.value(t, episodes), 14.0) })
	testkit.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, s.value(t, episodes)) })
	// WirescoreSilent may be pending while new series read zero, a time that is not shortened here.
	require.Empty(t, s.api(t, "query", `last_over_time(ALERTS{alertname!="WirescoreSilent"}[1h])`).Get("result").Array())
	require.Empty(t, s.paged())

	shop.Play(t, 3, helpdesk.Recovers)
	shop.Play(t, 9, helpdesk.GivesUp)
	const firing, resolved = "firing WirescoreRecoveryRateLow shop", "resolved WirescoreRecoveryRateLow shop"
	testkit.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, s.paged(), firing) })
	assert.Regexp(t, `^shop recovered from 2\d(\.\d+)?% of its tool failures`, s.paged()[firing])

	shop.Play(t, 20, helpdesk.Recovers)
	testkit.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, s.paged(), resolved) })
	assert.Len(t, s.paged(), 2, "no other alert fires")
}

func TestTheFirstEventOfANewAgentPages(t *testing.T) {
	t.Parallel()
	s := startStack(t)
	s.agent("newcomer").Play(t, 1, helpdesk.Violates)
	testkit.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, s.paged(), "firing WirescoreViolation newcomer") })
	assert.Equal(t, 1.0, s.value(t, "round(sum(increase(wirescore_runs_total[1h])))"))

	require.NoError(t, s.wirescore.Stop())
	testkit.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, s.paged(), "firing WirescoreDown ") })
}
