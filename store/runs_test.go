package store_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

// awkward is a run with everything that storage could mangle.
func awkward() *scoring.Document {
	doc := storetest.Looping("运行/1?#%'", "退货率 <b>&</b> \x00 '; DROP TABLE runs; --", 4)
	doc.Trial, doc.ExitCode, doc.Files, doc.World = new(0), new(3), []step.File{}, json.RawMessage(`{"n":12345678901234567890}`)
	doc.Context = []step.Message{{Role: step.RoleSystem, Text: "早先\x00的提示"}, {Role: step.RoleUser, Text: "hi"}, {Role: step.RoleSystem}}
	doc.Steps[2].Input = []step.Message{{Role: step.RoleSystem, Text: "A changed prompt."}}
	return doc
}

func TestDocumentComesBackWhole(t *testing.T) {
	doc := awkward()
	s := storetest.Open(t, doc)
	assert.Equal(t, awkward(), doc, "saving must not change the document")

	got, err := s.Get(t.Context(), doc.ID)
	require.NoError(t, err)
	assert.Equal(t, doc, got)
}

func TestGetResolvesReferences(t *testing.T) {
	s := storetest.Open(t, storetest.Passed("abc", ""), storetest.Passed("abcd", ""), storetest.Passed("退货", ""), storetest.Passed("b%1", ""))
	for ref, want := range map[string]string{"abc": "abc", "abcd": "abcd", "退": "退货", "b": "b%1", "last": "b%1", "last~2": "abcd"} {
		doc, err := s.Get(t.Context(), ref)
		require.NoError(t, err, ref)
		assert.Equal(t, want, doc.ID)
	}
	for ref, want := range map[string]error{"ab": store.ErrAmbiguous, "%": store.ErrNotFound, "ABC": store.ErrNotFound, "last~4": store.ErrNotFound, "": store.ErrNotFound} {
		_, err := s.Get(t.Context(), ref)
		require.ErrorIs(t, err, want, ref)
	}
	_, err := storetest.Open(t).Get(t.Context(), store.Last)
	require.ErrorIs(t, err, store.ErrNotFound)
}

func TestSavingAgainKeepsPinAndEarlierScorecards(t *testing.T) {
	doc := storetest.Passed("a", "first wording")
	first := doc.Scorecard
	s := storetest.Open(t, doc, doc, storetest.Passed("b", ""))
	_, err := s.SetPinned(t.Context(), "a", true)
	require.NoError(t, err)

	doc = storetest.Looping("a", "second wording", 4)
	require.NoError(t, s.Save(t.Context(), doc))

	history, err := s.History(t.Context(), "a")
	require.NoError(t, err)
	require.Len(t, history, 1, "an unchanged scorecard is no history")
	assert.Equal(t, first, history[0].Scorecard)
	got, err := s.Get(t.Context(), "a")
	require.NoError(t, err)
	assert.Equal(t, doc, got)
	assert.Equal(t, []string{"b", "a"}, listed(t, s, store.Filter{}))
	assert.Equal(t, []string{"a"}, listed(t, s, store.Filter{Pinned: true, Outcome: scoring.OutcomeFailed, Search: "second"}))
	assert.Empty(t, listed(t, s, store.Filter{Search: "first"}))
}

func TestOneBadDocumentDoesNotCostTheOthers(t *testing.T) {
	s := storetest.Open(t)
	bad := storetest.Passed("bad", "")
	bad.Scorecard.Total = new(math.NaN())

	err := s.Save(t.Context(), storetest.Passed("a", ""), bad, storetest.Passed("", ""), storetest.Passed("b", ""))

	require.ErrorIs(t, err, store.ErrInvalid)
	require.ErrorContains(t, err, `"bad"`)
	assert.Equal(t, []string{"b", "a"}, listed(t, s, store.Filter{}))
}

func TestSummary(t *testing.T) {
	s := storetest.Open(t, storetest.Looping("a", " 查一下\n\n订单 "+strings.Repeat("长", 300), 4))
	got, err := s.Summary(t.Context(), "a")
	require.NoError(t, err)
	assert.Equal(t, store.Summary{
		Seq: 1, ID: "a", Labels: step.Labels{Agent: "support", Source: step.SourceLive},
		Title: "查一下 订单 " + strings.Repeat("长", 193) + "…", Problem: "It kept calling get_order.",
		Outcome: scoring.OutcomeFailed, Cause: scoring.CauseLoop, Started: storetest.Start, Saved: got.Saved,
		DurationMS: new(int64(9000)), Total: new(35.0), Steps: 9, ToolCalls: 4, Loops: 1,
		Recovery: scoring.Recovery{Episodes: 1}, Rubric: "r1",
	}, got)
}

func listed(t *testing.T, s *store.Store, filter store.Filter) []string {
	t.Helper()
	page, err := s.List(t.Context(), filter)
	require.NoError(t, err)
	var ids []string
	for i := range page.Runs {
		ids = append(ids, page.Runs[i].ID)
	}
	return ids
}
