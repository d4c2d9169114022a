package store_test

import (
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

func nightly(id string) store.Evaluation {
	return store.Evaluation{
		ID: id, Name: "每晚", Suite: "suite/", SuiteHash: "h1", Command: []string{"python", "my agent.py"}, Variants: []string{"a", "b"},
		Trials: 3, Planned: 6, Status: store.EvaluationRunning, Started: storetest.Start, Options: json.RawMessage(`{"seed":1}`),
	}
}

func TestEvaluationDirStaysInsideTheDataFolder(t *testing.T) {
	s := storetest.Open(t)
	for _, id := range []string{"e", "", ".", "..", "../x", `..\x`, "/"} {
		assert.Equal(t, filepath.Join(filepath.Dir(s.Path()), "evaluations"), filepath.Dir(s.EvaluationDir(id)), id)
	}
}

func TestEvaluations(t *testing.T) {
	passed, failed := storetest.Passed("a", ""), storetest.Looping("b", "", 4)
	passed.Evaluation, failed.Evaluation = "first", "first"
	s := storetest.Open(t, passed, failed)
	first, second := nightly("first"), nightly("second")
	require.NoError(t, s.SaveEvaluation(t.Context(), first))
	require.NoError(t, s.SaveEvaluation(t.Context(), second))
	first.Status, first.Finished = store.EvaluationFinished, first.Started.Add(time.Minute)
	require.NoError(t, s.SaveEvaluation(t.Context(), first))
	first.Runs, first.Passed, first.Failed = 2, 1, 1

	all, err := s.Evaluations(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []store.Evaluation{second, first}, all, "an update keeps the order")
	for ref, want := range map[string]store.Evaluation{"first": first, "fi": first, "每晚": second, "last": second} {
		got, err := s.Evaluation(t.Context(), ref)
		require.NoError(t, err)
		assert.Equal(t, want, got, ref)
	}
	_, err = s.Evaluation(t.Context(), "third")
	require.ErrorIs(t, err, store.ErrNotFound)
}
