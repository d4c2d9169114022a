package judge_test

import (
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/internal/judge/judgetest"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

const rubricTask = "task_id: t\nexpected: {rubric: [Gives the reason]}"

// rig is a store, one task, and a judge whose every model is one scripted server.
type rig struct {
	*judge.Judge
	t        *testing.T
	server   *judgetest.Server
	db       *store.Store
	rules    *processor.Rules
	registry *prometheus.Registry
}

func newRig(t *testing.T, taskFile string, config judge.Config, script judgetest.Script) *rig {
	t.Helper()
	tasks, err := task.Parse("t.yaml", []byte(taskFile))
	require.NoError(t, err)
	r := &rig{t: t, server: judgetest.Start(t, script), db: storetest.Open(t), rules: &processor.Rules{Tasks: tasks}, registry: prometheus.NewRegistry()}
	if config.Embedder.Model != "" {
		config.Embedder.URL = r.server.URL
	} else if config.Judges == nil {
		config.Judges = models("umpire")
	}
	for i := range config.Judges {
		config.Judges[i].URL = r.server.URL
	}
	if config.ReviewSample == nil {
		config.ReviewSample = new(0.0)
	}
	t.Setenv("WIRESCORE_JUDGE_URL", "")
	t.Setenv("WIRESCORE_EMBED_URL", "")
	config, err = config.Resolve()
	require.NoError(t, err)
	r.Judge = judge.New(judge.Options{Config: config, Store: r.db, Registry: r.registry})
	return r
}

func models(names ...string) (all []judge.Model) {
	for _, name := range names {
		all = append(all, judge.Model{Endpoint: judge.Endpoint{Model: name}})
	}
	return all
}

// save stores a run of an agent on gpt-4o, as the rules score it.
func (r *rig) save(id, answer string) *scoring.Document {
	run := storetest.Passed(id, "Why is it late?").Run
	run.Task, run.Steps[0].Model, run.Steps[0].Text = "t", "gpt-4o", answer
	doc := r.rules.Score(run)
	require.NoError(r.t, r.db.Save(r.t.Context(), doc))
	return doc
}

func (r *rig) judge(id, answer string) *scoring.Scorecard {
	doc, err := r.Stored(r.t.Context(), r.save(id, answer), r.rules)
	require.NoError(r.t, err)
	return &doc.Scorecard
}

func (r *rig) waiting() []store.Review {
	items, err := r.db.Reviews(r.t.Context(), store.ReviewFilter{Waiting: true})
	require.NoError(r.t, err)
	return items
}

// count sums the series of a counter that have this label value.
func (r *rig) count(name, value string) (total float64) {
	families, _ := r.registry.Gather()
	for _, family := range families {
		for _, series := range family.GetMetric() {
			for _, label := range series.GetLabel() {
				if family.GetName() == "wirescore_judge_"+name && label.GetValue() == value {
					total += series.GetCounter().GetValue()
				}
			}
		}
	}
	return total
}
