// Package storetest makes stores and run documents for tests and benchmarks.
package storetest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// Open opens a store in a temporary folder with docs in it, and closes it when the test ends.
func Open(tb testing.TB, docs ...*scoring.Document) *store.Store {
	tb.Helper()
	s, err := store.Open(tb.TempDir())
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, s.Close()) })
	require.NoError(tb, s.Save(tb.Context(), docs...))
	return s
}

// Start is when the runs of this package begin.
var Start = time.Date(2026, time.June, 30, 9, 0, 0, 0, time.UTC)

// Passed is a run of one model call that answers request.
func Passed(id, request string) *scoring.Document {
	return &scoring.Document{
		Run: step.Run{
			ID: id, Labels: step.Labels{Agent: "support", Source: step.SourceLive}, Start: Start, End: Start.Add(time.Second),
			Tools: []step.ToolDefinition{{
				Name: "get_order", Description: "Look up an order.", Effect: step.EffectRead,
				InputSchema: json.RawMessage(`{"type":"object","properties":{"id":{"type":"string"}}}`),
			}},
			Steps: []step.Step{{Common: common(step.KindLLM, 0), LLM: step.LLM{
				Model: "scripted", Text: "It has shipped.", NewTurn: true,
				Input: []step.Message{
					{Role: step.RoleSystem, Text: strings.Repeat("Help the shop's customers politely. ", 20)},
					{Role: step.RoleUser, Text: request},
				},
				Usage: step.Usage{InputTokens: new(int64(812)), OutputTokens: new(int64(19))},
			}}},
		},
		Scorecard: scoring.Scorecard{Passed: new(true), Total: new(100.0), Findings: []scoring.Finding{}, Rubric: "r1", ScoredBy: "rules"},
	}
}

// Looping is a failed run that repeats one failing tool call attempts times.
// Its wrong turn is the last attempt.
func Looping(id, request string, attempts int) *scoring.Document {
	doc := Passed(id, request)
	var failed []int
	for range attempts {
		at := len(doc.Steps)
		failed = append(failed, at)
		call := step.Step{Common: common(step.KindTool, at), Tool: step.Tool{
			Name: "get_order", CallID: fmt.Sprint("call_", at), Arguments: json.RawMessage(`{"id":"A1"}`), Result: "Error: timeout",
		}}
		call.Status, call.Label = step.StatusError, step.LabelRedundant
		doc.Steps[at-1].Text, doc.Steps[at-1].Reasoning = "", "The order service may answer this time."
		doc.Steps[at-1].ToolCalls = []step.ToolCall{{ID: call.CallID, Name: call.Name, Arguments: call.Arguments}}
		doc.Steps = append(doc.Steps, call, step.Step{Common: common(step.KindLLM, at+1), LLM: step.LLM{Model: "scripted", Text: "It has shipped."}})
	}
	doc.End = doc.Steps[len(doc.Steps)-1].End
	wrong := &failed[attempts-1]
	card := &doc.Scorecard
	card.Passed, card.Total, card.ToolCalls, card.Recovery.Episodes = new(false), new(35.0), attempts, 1
	card.Loops = []scoring.Loop{{Kind: scoring.LoopRepeat, Tool: "get_order", Steps: failed}}
	card.Episodes = []scoring.Episode{{Layer: scoring.LayerTool, Outcome: scoring.EpisodeStuck, Tool: "get_order", Steps: failed}}
	card.Checkpoints = []scoring.Checkpoint{{Name: "look up the order", Outcome: scoring.CheckpointMissed, Weight: 1}}
	card.Findings = []scoring.Finding{{
		Kind: "loop", Severity: scoring.SeverityError, Step: wrong, Cause: scoring.CauseLoop, Points: 65,
		Message: "get_order was repeated with the same result",
	}}
	card.Diagnosis = &scoring.Diagnosis{Step: wrong, Cause: scoring.CauseLoop, Summary: "It kept calling get_order.", Suggestion: "Cap the retries."}
	return doc
}

func common(kind step.Kind, index int) step.Common {
	start := Start.Add(time.Duration(index) * time.Second)
	return step.Common{Kind: kind, Status: step.StatusOK, Start: start, End: start.Add(time.Second), Observed: true}
}

// Numbered is the nth of a stream of varied runs. Each has a random id and a
// request of 2 KB with about 150 different words; one in ten loops.
func Numbered(n int) *scoring.Document {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	vocabulary := rand.NewZipf(random, 1.2, 1, 50_000)
	request := fmt.Appendf(nil, "订单 order%d", n)
	for len(request) < 2000 {
		request = strconv.AppendUint(append(request, " wor"...), vocabulary.Uint64(), 36)
	}
	id := fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64())
	doc := Passed(id, string(request))
	if n%10 == 0 {
		doc = Looping(id, string(request), 4)
	}
	doc.Agent, doc.AgentVersion, doc.Task = fmt.Sprint("agent", n%7), fmt.Sprint(n/20_000), fmt.Sprint("task", random.IntN(60))
	return doc
}

// Evaluate stores an evaluation with one trial of each task, of which the first few fail.
func Evaluate(tb testing.TB, s *store.Store, id string, tasks, failing int) {
	tb.Helper()
	require.NoError(tb, s.SaveEvaluation(tb.Context(), store.Evaluation{
		ID: id, Suite: "suite", Trials: 1, Planned: tasks, Status: store.EvaluationFinished, Started: Start,
	}))
	for i := range tasks {
		doc := Passed(fmt.Sprint(id, "-", i), "Where is my order?")
		if i < failing {
			doc = Looping(doc.ID, "Where is my order?", 4)
		}
		doc.Source, doc.Evaluation, doc.Task, doc.Trial = step.SourceEval, id, fmt.Sprint("task", i), new(1)
		doc.Scorecard.Succeeded = doc.Scorecard.Passed
		require.NoError(tb, s.Save(tb.Context(), doc))
	}
}
