package processor_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/processor/processortest"
	"pgregory.net/rapid"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestSpansPassAtOnceAndTheVerdictFollowsTheLast(t *testing.T) {
	r, run := start(t, processor.Hooks{}, nil), flakyRun("a")
	r.send(spansOf(run, 0, 1, 2, 3, 5))
	assert.Equal(t, 5, r.next.SpanCount())
	assert.Empty(t, r.verdicts())

	r.send(spansOf(run, 4))
	require.Len(t, r.verdicts(), 1)
	summary := r.verdicts()[0]
	assert.Equal(t, []any{"a", "shop", step.SourceLive, scoring.OutcomePassed}, []any{summary.RunID, summary.Agent, summary.Source, summary.Outcome})
	assert.Equal(t, scoring.Recovery{Episodes: 1, Recovered: 1}, r.only().Scorecard.Recovery)
	assert.Contains(t, asJSON(t, r.next.AllTraces()...), "gen_ai.evaluation.result")
}

func TestAnyOrderAndAnyRepeatsGiveOneAndTheSameRun(t *testing.T) {
	inOrder := start(t, processor.Hooks{}, nil)
	inOrder.send(spansOf(flakyRun("a")))
	rapid.Check(t, func(rt *rapid.T) {
		indexes := append([]int{0, 1, 2, 3, 4, 5}, rapid.SliceOf(rapid.IntRange(0, 5)).Draw(rt, "repeats")...)
		r := start(t, processor.Hooks{}, nil)
		for _, i := range rapid.Permutation(indexes).Draw(rt, "order") {
			r.send(spansOf(flakyRun("a"), i))
		}
		require.NoError(rt, r.Shutdown(t.Context()))
		require.Equal(rt, inOrder.docs(), r.docs())
	})
}

func TestConcurrentSenders(t *testing.T) {
	r := start(t, processor.Hooks{}, nil)
	var senders sync.WaitGroup
	for span := range 6 {
		senders.Go(func() {
			for i := range 50 {
				assert.NoError(t, r.ConsumeTraces(t.Context(), spansOf(flakyRun(fmt.Sprint(i)), span)))
			}
		})
	}
	senders.Wait()
	assert.Len(t, r.verdicts(), 50)
}

func TestContentLeavesOnlyWhenAskedFor(t *testing.T) {
	for _, include := range []bool{false, true} {
		r := start(t, processor.Hooks{}, func(c *processor.Config) { c.IncludeContent = include })
		ignored := flakyRun("a")
		ignored.Steps = append(ignored.Steps[:2], ignored.Steps[4])
		r.send(spansOf(ignored))
		r.send(foreignChat(t, 0))
		require.NotEmpty(t, r.only().Scorecard.Findings)
		assert.Contains(t, r.only().Steps[1].Result, private, "a sink always gets content")
		for _, traces := range r.next.AllTraces() {
			assert.Equal(t, include, strings.Contains(asJSON(t, traces), private), asJSON(t, traces))
		}
		assert.Contains(t, asJSON(t, r.next.AllTraces()...), "llm.token_count.prompt")
	}
}

func TestOtherTracesPassUntouched(t *testing.T) {
	r := start(t, processor.Hooks{}, nil)
	traces := foreignSpan(t, 1, 0, map[string]any{"input.value": private, "db.query.text": strings.Repeat("x", 999)})
	before := asJSON(t, traces)
	r.send(traces)
	require.NoError(t, r.Shutdown(t.Context()))
	assert.Equal(t, before, asJSON(t, r.next.AllTraces()...))
}

func TestASecondProcessorScoresNothingAgain(t *testing.T) {
	first := start(t, processor.Hooks{}, func(c *processor.Config) { c.IncludeContent = true })
	first.send(spansOf(flakyRun("a")))
	first.send(foreignChat(t, 0))
	require.NoError(t, first.Shutdown(t.Context()))

	second := start(t, processor.Hooks{}, nil)
	for _, traces := range first.next.AllTraces() {
		second.send(traces)
	}
	require.NoError(t, second.Shutdown(t.Context()))
	assert.Empty(t, second.docs())
	assert.Len(t, second.verdicts(), 2)
	assert.NotContains(t, asJSON(t, second.next.AllTraces()...), private)
}

func TestTimers(t *testing.T) {
	for name, tc := range map[string]struct {
		send         func(*rig)
		open, closed time.Duration
		partial      bool
	}{
		"a step is missing": {func(r *rig) { r.send(spansOf(flakyRun("a"), 0, 1, 5)) }, 110 * time.Second, 20 * time.Second, true},
		"the proxy died":    {func(r *rig) { r.send(spansOf(flakyRun("a"), 0, 1)) }, 119 * time.Minute, 2 * time.Minute, true},
		"foreign, ended":    {func(r *rig) { r.send(foreignChat(r.t, 0)) }, 8 * time.Second, 4 * time.Second, false},
		"foreign, no root":  {func(r *rig) { r.send(foreignChat(r.t, 9)) }, 4 * time.Minute, 2 * time.Minute, false},
		"foreign, plain root": {func(r *rig) {
			r.send(foreignChat(r.t, 9))
			r.send(foreignSpan(r.t, 9, 0, map[string]any{"http.route": "/chat"}))
		}, 8 * time.Second, 4 * time.Second, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := start(t, processor.Hooks{}, nil)
				tc.send(r)
				pass(tc.open)
				assert.Empty(t, r.docs())
				pass(tc.closed)
				assert.Equal(t, tc.partial, r.only().Partial)

				late := health.SpanLate.Count()
				tc.send(r)
				require.NoError(t, r.Shutdown(t.Context()))
				assert.Len(t, r.verdicts(), 1, "stragglers start no new run")
				assert.Greater(t, health.SpanLate.Count(), late)
			})
		})
	}
}

func TestAProxyInTheSameProcessKeepsItsRunOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, ctx := start(t, processor.Hooks{}, nil), processor.FromThisProcess(t.Context())
		require.NoError(t, r.ConsumeTraces(ctx, spansOf(flakyRun("a"), 0, 1)))
		pass(5 * time.Hour)
		require.NoError(t, r.ConsumeTraces(ctx, spansOf(flakyRun("a"), 2, 3, 4, 5)))
		assert.False(t, r.only().Partial)
	})
}

func TestCaps(t *testing.T) {
	large := flakyRun("large")
	large.Steps[1].Result = strings.Repeat("x", 2<<20)
	for name, tc := range map[string]struct {
		limit   func(*processor.Config)
		third   *step.Run
		evicted string
	}{
		"runs":  {func(c *processor.Config) { c.Limits.MaxRuns = 2 }, flakyRun("third"), "quiet"},
		"bytes": {func(c *processor.Config) { c.Limits.MaxMiB = 1 }, large, "large"},
	} {
		t.Run(name, func(t *testing.T) {
			r, before := start(t, processor.Hooks{}, tc.limit), health.RunEvicted.Count()
			r.send(spansOf(flakyRun("busy"), 0))
			r.send(spansOf(flakyRun("quiet"), 5))
			r.send(spansOf(flakyRun("busy"), 1))
			r.send(spansOf(tc.third, 5, 1))
			assert.Equal(t, tc.evicted, r.only().ID)
			assert.Equal(t, scoring.OutcomePartial, r.verdicts()[0].Outcome)
			assert.Equal(t, before+1, health.RunEvicted.Count())
		})
	}
	t.Run("a huge run keeps its root", func(t *testing.T) {
		huge := flakyRun("huge")
		huge.Steps[1].Result, huge.Steps[3].Result = strings.Repeat("x", 600<<10), strings.Repeat("y", 600<<10)
		r := start(t, processor.Hooks{}, func(c *processor.Config) { c.Limits.MaxMiB = 1 })
		r.send(spansOf(huge, 0, 1, 2, 3, 4, 5))
		assert.Equal(t, "huge", r.only().ID)
		assert.True(t, r.only().Partial)
	})
	t.Run("steps", func(t *testing.T) {
		r := start(t, processor.Hooks{}, func(c *processor.Config) { c.Limits.MaxSteps = 3 })
		r.send(spansOf(flakyRun("a")))
		assert.True(t, r.only().Partial)
		assert.Len(t, r.only().Steps, 3)
	})
}

func TestShutdownScoresWhatIsOpen(t *testing.T) {
	r := start(t, processor.Hooks{}, nil)
	r.send(spansOf(flakyRun("a"), 0, 1))
	assert.EqualValues(t, 1, health.OpenRuns.Load())
	require.NoError(t, r.Shutdown(t.Context()))
	assert.True(t, r.only().Partial)
	assert.Equal(t, step.ClosedShutdown, r.only().CloseReason)
	assert.Zero(t, health.OpenRuns.Load()+health.OpenBytes.Load())
}

func TestSecretsInForeignSpansReachNoSink(t *testing.T) {
	redact := func(run *step.Run) { run.Steps[0].Input[0].Text, run.Steps[0].Text = "key ***", "***" }
	for _, hook := range []func(*step.Run){redact, nil} {
		r := start(t, processor.Hooks{Redact: hook}, nil)
		r.send(foreignChat(t, 0))
		require.NoError(t, r.Shutdown(t.Context()))
		text, err := json.Marshal(r.only())
		require.NoError(t, err)
		assert.NotContains(t, string(text), private)
		assert.Contains(t, string(text), `"input_tokens":12`)
		assert.Equal(t, hook == nil, r.only().ContentOmitted)
	}
}

func TestAPanicInScoringLosesOneRunOnly(t *testing.T) {
	r := start(t, processor.Hooks{Score: func(run step.Run) *scoring.Document {
		if run.ID == "odd" {
			panic("bug")
		}
		return &scoring.Document{Run: run}
	}}, nil)
	r.send(spansOf(flakyRun("odd")))
	r.send(spansOf(flakyRun("plain")))
	assert.Equal(t, "plain", r.only().ID)
}

func TestARefusalReachesTheSenderAndIsCounted(t *testing.T) {
	refusal, before, factory := errors.New("queue is full"), health.VerdictRefused.Count(), processor.NewFactory()
	p, err := factory.CreateTraces(t.Context(), processortest.NewNopSettings(processor.Type), factory.CreateDefaultConfig(), consumertest.NewErr(refusal))
	require.NoError(t, err)
	require.NoError(t, p.Start(t.Context(), componenttest.NewNopHost()))
	require.ErrorIs(t, p.ConsumeTraces(t.Context(), spansOf(flakyRun("a"))), refusal)
	require.NoError(t, p.Shutdown(t.Context()))
	assert.Equal(t, before+1, health.VerdictRefused.Count())
}

func TestRulesReloadAndABrokenFileKeepsTheOldOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		write := func(text string) {
			require.NoError(t, os.WriteFile(filepath.Join(folder, "任务.yaml"), []byte("\ufefftask_id: order\r\ninput: x\r\n"+text), 0o600))
		}
		write("name: first")
		r := start(t, processor.Hooks{}, func(c *processor.Config) { c.Tasks = folder })
		for i, stage := range []struct {
			text, name string
			broken     int64
		}{
			{"name: second", "second", 0},
			{"name: [broken", "second", 1},
			{"name: mended", "mended", 0},
		} {
			write(stage.text)
			pass(6 * time.Second)
			r.send(spansOf(flakyRun(fmt.Sprint(i))))
			assert.Equal(t, stage.name, r.docs()[i].Scorecard.Task.Name, stage.text)
			assert.Equal(t, stage.broken, health.BrokenRules.Load())
		}
	})
}

func TestToolsFileMarksFailures(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tools.yaml")
	require.NoError(t, os.WriteFile(path, []byte("get_order: {error_patterns: [is open]}"), 0o600))
	r := start(t, processor.Hooks{}, func(c *processor.Config) { c.Tools = path })
	r.send(spansOf(flakyRun("a")))
	assert.Equal(t, scoring.Recovery{Episodes: 1}, r.only().Scorecard.Recovery)
}
