package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

func TestReviewQueue(t *testing.T) {
	ctx := t.Context()
	s := storetest.Open(t, storetest.Passed("a", ""), storetest.Passed("b", ""))
	sample := store.Review{Run: "a", Key: "polite", Question: "Is it polite?", Reason: store.ReviewSample}
	split := store.Review{Run: "b", Key: "polite", Question: "Is it kind?", Reason: store.ReviewDisagreement, Verdicts: []store.Verdict{
		{Judge: "one", Held: new(true), Reasoning: "是"}, {Judge: "two", Held: new(false), Reasoning: "No."},
	}}
	require.NoError(t, s.Enqueue(ctx, sample, split, sample))
	require.ErrorIs(t, s.Enqueue(ctx, store.Review{Run: "missing"}), store.ErrNotFound)

	waiting, err := s.Reviews(ctx, store.ReviewFilter{Waiting: true})
	require.NoError(t, err)
	require.Len(t, waiting, 2)
	assert.Equal(t, split.Verdicts, waiting[0].Verdicts, "disagreements come first")

	_, err = s.Decide(ctx, waiting[0].ID, store.Decision{Cause: "bad luck"})
	require.ErrorIs(t, err, store.ErrInvalid)
	_, err = s.Decide(ctx, 99, store.Decision{})
	require.ErrorIs(t, err, store.ErrNotFound)
	decision := store.Decision{Held: new(false), Cause: scoring.CauseWrongTool, Ambiguous: true, Note: "含糊", At: storetest.Start}
	item, err := s.Decide(ctx, waiting[0].ID, decision)
	require.NoError(t, err)
	assert.Equal(t, &decision, item.Decision)

	split.Question = "Asked again"
	require.NoError(t, s.Enqueue(ctx, split))
	require.NoError(t, s.Save(ctx, storetest.Looping("b", "", 4)))
	for _, filter := range []store.ReviewFilter{{Decided: true}, {Run: "b"}} {
		decided, err := s.Reviews(ctx, filter)
		require.NoError(t, err)
		assert.Equal(t, []store.Review{item}, decided, "a decision outlives judging and scoring again")
	}
}
