package promote

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/runner/world"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store/storetest"
)

// runOf takes a tool, its arguments and its result for each call.
func runOf(request string, calls ...[3]string) *scoring.Document {
	doc := storetest.Passed("r1", request)
	for _, c := range calls {
		s := step.Step{Common: step.Common{Kind: step.KindTool, Status: step.StatusOK}, Tool: step.Tool{Name: c[0], Arguments: json.RawMessage(c[1]), Result: c[2]}}
		if step.LooksFailed(s.Result) {
			s.Status = step.StatusError
		}
		doc.Steps = append(doc.Steps, s)
	}
	return doc
}

func drafted(t *testing.T, doc *scoring.Document, options Options) (*task.Task, string) {
	draft, err := Run(doc, options)
	require.NoError(t, err)
	set, err := task.Parse(draft.FileName, draft.YAML)
	require.NoError(t, err)
	return set.Tasks[0], string(draft.YAML)
}

func TestMocksAnswerAsTheToolsDid(t *testing.T) {
	calls := [][3]string{
		{"get_order", `{"id":"A1"}`, "Error: timeout"},
		{"get_order", `{"id":"A1"}`, "Error: timeout"},
		{"get_order", `{"id":"A1"}`, `{"id":"007","note":"costs ${price}","on":"2026-06-30"}`},
		{"get_order", `{"id":"A1","full":true}`, "yes"},
		{"search", `{"query":"red lamps","filter":{"$gt":1}}`, "two lamps"},
		{"search", `{"query":"blue rugs"}`, "one rug"},
	}
	promoted, _ := drafted(t, runOf("Where is A1?", calls...), Options{})
	plans, err := world.Prepare(promoted)
	require.NoError(t, err)
	mocked := plans[0].New()
	for _, c := range append(calls, calls[2], [3]string{"search", `{"query":"rugs in blue"}`, "one rug"}) {
		assert.Equal(t, c[2], mocked.Call(c[0], json.RawMessage(c[1])).Text, c)
	}
	assert.True(t, mocked.Call("get_order", json.RawMessage(`{"id":"B2"}`)).Failed())
}

func TestOnlyTheSoundPartOfAFailedRunIsExpected(t *testing.T) {
	doc := runOf("My name is Jane Doe of Acme Ltd. Is A1 late?",
		[3]string{"find_user", `{"name":"Jane Doe"}`, `{"email":"jd@shop.test"}`},
		[3]string{"cancel_order", `{"id":"A1"}`, "cancelled"},
		[3]string{"get_order", `{"id":"A1"}`, "cancelled"})
	doc.Steps[2].Label = step.LabelViolating
	card := &doc.Scorecard
	card.Passed, card.Diagnosis = new(false), &scoring.Diagnosis{Step: new(2), Cause: scoring.CauseUnsafeAction}
	card.Findings = []scoring.Finding{{Kind: scoring.FindingUnconfirmed, Step: new(2)}}

	promoted, text := drafted(t, doc, Options{Replace: []string{"Acme Ltd"}})
	assert.NotRegexp(t, `(?i)jane|doe\b|jd@|acme`, text)
	assert.Equal(t, "My name is Alfa Bravo of placeholder1. Is A1 late?", promoted.Input)
	require.Len(t, promoted.Checkpoints, 1)
	assert.EqualValues(t, "find_user", promoted.Checkpoints[0].Tool)
	assert.True(t, promoted.Tools["cancel_order"].NeedsConfirmation())
}

func TestAWrongAnswerCannotPassItsOwnDraft(t *testing.T) {
	doc := runOf("Where is A1?", [3]string{"get_order", `{"id":"A1"}`, "open"})
	doc.Scorecard.Succeeded, doc.Scorecard.Passed = new(false), new(false)
	original := &task.Task{Expected: task.Expected{MustContain: []task.Phrase{{Exact: "open"}}}}
	for want, options := range map[scoring.Outcome]Options{scoring.OutcomeUndecided: {}, scoring.OutcomeFailed: {Original: original}} {
		promoted, _ := drafted(t, doc, options)
		assert.Equal(t, want, new(scoring.Scorer).Score(doc.Run, promoted).Outcome())
	}
}

func TestARunWithoutContentIsRefused(t *testing.T) {
	_, err := Run(runOf(""), Options{})
	assert.ErrorContains(t, err, "no message from the user")
}
