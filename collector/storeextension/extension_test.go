package storeextension

import (
	"context"
	"database/sql"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/extension/extensiontest"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

type outcome struct {
	id     string
	stored bool
}

func start(t *testing.T, config *Config) (*storeExtension, chan outcome, *observer.ObservedLogs) {
	outcomes, settings := make(chan outcome, 10), extensiontest.NewNopSettings(Type)
	core, logs := observer.New(zap.ErrorLevel)
	settings.Logger = zap.New(core)
	factory := NewFactoryWith(Hooks{OnRun: func(doc *scoring.Document, err error) { outcomes <- outcome{doc.ID, err == nil} }})
	e, err := factory.Create(t.Context(), settings, config)
	require.NoError(t, err)
	require.NoError(t, e.Start(t.Context(), componenttest.NewNopHost()))
	t.Cleanup(func() { require.NoError(t, e.Shutdown(context.Background())) })
	return e.(*storeExtension), outcomes, logs
}

func document(id string) *scoring.Document { return &scoring.Document{Run: step.Run{ID: id}} }

func TestShutdownStoresWhatWaitsAndOneBadRunCostsNoOther(t *testing.T) {
	folder, bad := t.TempDir(), document("bad")
	bad.Scorecard.Total = new(math.NaN())
	e, outcomes, _ := start(t, &Config{Directory: folder, QueueMiB: 1})
	for _, doc := range []*scoring.Document{document("a"), bad, document("b")} {
		require.NoError(t, e.ConsumeRun(t.Context(), doc))
	}
	require.NoError(t, e.Shutdown(t.Context()))
	assert.Equal(t, []outcome{{"a", true}, {"bad", false}, {"b", true}}, []outcome{<-outcomes, <-outcomes, <-outcomes})

	runs, err := store.Open(folder)
	require.NoError(t, err)
	defer runs.Close()
	_, err = runs.Get(t.Context(), "b")
	assert.NoError(t, err)
}

func TestRunsWaitWhileTheDatabaseRefusesThem(t *testing.T) {
	e, outcomes, logs := start(t, &Config{Directory: t.TempDir(), QueueMiB: 1})
	db, err := sql.Open("sqlite", e.store.Path()+"?_pragma=busy_timeout(10000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(`CREATE TRIGGER refuse BEFORE INSERT ON runs BEGIN SELECT RAISE(ABORT, 'disk is full'); END`)
	require.NoError(t, err)

	large := document("large")
	large.Output = strings.Repeat("x", 1<<20)
	require.NoError(t, e.ConsumeRun(t.Context(), large))
	require.ErrorContains(t, e.ConsumeRun(t.Context(), document("over")), "already wait")
	assert.Equal(t, outcome{"over", false}, <-outcomes)
	require.Eventually(t, func() bool { return logs.FilterMessageSnippet("cannot be stored").Len() > 0 }, time.Minute, 10*time.Millisecond)
	assert.Empty(t, outcomes)

	_, err = db.Exec(`DROP TRIGGER refuse`)
	require.NoError(t, err)
	assert.Equal(t, outcome{"large", true}, <-outcomes)
}

func TestRetentionApplies(t *testing.T) {
	runs, err := store.Open(t.TempDir())
	require.NoError(t, err)
	defer runs.Close()
	require.NoError(t, runs.Save(t.Context(), document("old")))
	time.Sleep(5 * time.Millisecond)

	factory := NewFactoryWith(Hooks{Store: runs, Retention: store.Retention{MaxAgeDays: 1e-8}})
	e, err := factory.Create(t.Context(), extensiontest.NewNopSettings(Type), factory.CreateDefaultConfig())
	require.NoError(t, err)
	require.NoError(t, e.Start(t.Context(), componenttest.NewNopHost()))
	require.NoError(t, e.Shutdown(t.Context()))
	_, err = runs.Get(t.Context(), "old")
	assert.ErrorIs(t, err, store.ErrNotFound)
}
