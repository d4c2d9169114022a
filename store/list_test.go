package store_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

func TestFilters(t *testing.T) {
	odd := storetest.Looping("odd", "", 4)
	odd.Labels = step.Labels{Agent: "客服", AgentVersion: "2", Task: "t", Source: step.SourceEval, Evaluation: "e", Variant: "v"}
	odd.Start, odd.Scorecard.Violations = storetest.Start.Add(time.Hour), 1
	s := storetest.Open(t, storetest.Passed("a", ""), odd, storetest.Passed("b", ""))
	_, err := s.SetPinned(t.Context(), "odd", true)
	require.NoError(t, err)

	for _, filter := range []store.Filter{
		{Agent: "客服"}, {AgentVersion: "2"}, {Task: "t"}, {Source: step.SourceEval}, {Evaluation: "e"}, {Variant: "v"},
		{Outcome: scoring.OutcomeFailed}, {Cause: scoring.CauseLoop}, {Loop: true}, {Violation: true}, {Pinned: true},
		{Since: odd.Start}, {After: 1, Before: 3}, {Before: 3, Limit: 1}, {Evaluation: "e", Search: "timeout"},
	} {
		assert.Equal(t, []string{"odd"}, listed(t, s, filter), "%+v", filter)
		assert.Equal(t, []string{"odd"}, iterated(t, s, filter), "%+v", filter)
	}
	assert.Equal(t, []string{"b", "a"}, listed(t, s, store.Filter{Until: odd.Start}))
	assert.Empty(t, listed(t, s, store.Filter{Agent: "support", Loop: true}))

	facets, err := s.Facets(t.Context(), store.Filter{})
	require.NoError(t, err)
	assert.Equal(t, 3, facets.Total)
	assert.Equal(t, []store.Count{{Value: "support", Runs: 2}, {Value: "客服", Runs: 1}}, facets.Values["agent"])
	assert.Equal(t, []store.Count{{Value: "loop", Runs: 1}}, facets.Values["cause"])
}

func TestSearch(t *testing.T) {
	tool := storetest.Looping("4bf92f3577b34da6", "Where is my parcel?", 4)
	tool.Steps[1].Arguments = json.RawMessage(`{"city":"\u4e0a\u6d77","note":"first\nsecond \"quoted\""}`)
	tool.Steps[1].Result = `{"carrier":"\u987a\u4e30","weight":1250}`
	s := storetest.Open(t, storetest.Passed("zh", "这个月的退货率涨了8%，SKU42是怎么回事"), storetest.Passed("en", "Refund the CAFÉ order"), tool)

	for query, want := range map[string]string{
		"退货率": "zh", "涨": "zh", "sku42 怎么": "zh", "退率": "", "货退": "",
		"REFUND café": "en", "order, refund": "en", "refund parcel": "", "refu": "",
		"get_order timeout": tool.ID, "上海": tool.ID, "顺丰 1250": tool.ID, "second quoted": tool.ID, "repeated": tool.ID, "4bf92f35": tool.ID,
		"politely": "", `%`: "", `" OR 1=1 --`: "",
	} {
		assert.Equal(t, want, strings.Join(listed(t, s, store.Filter{Search: query}), " "), query)
	}
}

func FuzzSearchFindsWhatWasSaved(f *testing.F) {
	for _, seed := range []string{"plain", "退货 a退b", `"\\"`, `{"a":"\ud83d\"\\","b":["\u0000"]}`, `"\`, "\xff\"\\n", `"` + "\xff" + `\n"`} {
		f.Add(seed)
	}
	s := storetest.Open(f)
	f.Fuzz(func(t *testing.T, text string) {
		doc := storetest.Looping("a", "word "+text, 1)
		doc.Steps[1].Result = text
		require.NoError(t, s.Save(t.Context(), doc))
		assert.Equal(t, []string{"a"}, listed(t, s, store.Filter{Search: text + " word"}))
	})
}

func TestPagingIsStableWhileRunsArrive(t *testing.T) {
	s := storetest.Open(t)
	var want, got []string
	for i := range 40 {
		want = append(want, strconv.Itoa(i))
		require.NoError(t, s.Save(t.Context(), storetest.Passed(want[i], "")))
	}
	assert.Equal(t, want, iterated(t, s, store.Filter{}))

	for filter := (store.Filter{Limit: 10}); ; {
		page, err := s.List(t.Context(), filter)
		require.NoError(t, err)
		require.Len(t, page.Runs, 10)
		for i := range page.Runs {
			got = append(got, page.Runs[i].ID)
		}
		require.NoError(t, s.Save(t.Context(), storetest.Passed("new"+page.Runs[0].ID, "")))
		if filter.Before = page.Next; page.Next == 0 {
			break
		}
	}
	slices.Reverse(got)
	assert.Equal(t, want, got)
}

// iterated also saves each run again, as rescoring does.
func iterated(t *testing.T, s *store.Store, filter store.Filter) (ids []string) {
	t.Helper()
	for doc, err := range s.Documents(t.Context(), filter) {
		require.NoError(t, err)
		require.NoError(t, s.Save(t.Context(), doc))
		ids = append(ids, doc.ID)
	}
	return ids
}

func TestAMatchedRunIsListedUnderItsTask(t *testing.T) {
	matched := storetest.Passed("matched", "")
	matched.Task, matched.Scorecard.Task = "", &scoring.TaskInfo{ID: "by-input"}
	s := storetest.Open(t, matched, storetest.Passed("other", ""))
	assert.Equal(t, []string{"matched"}, listed(t, s, store.Filter{Task: "by-input"}))
}
