package step

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
)

var spanTime = time.Date(2026, 6, 30, 9, 0, 0, 0, time.UTC)

// fill gives every field a value, so that a field added without an attribute fails the round trip.
func fill(v reflect.Value) {
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(spanTime))
		return
	case json.RawMessage:
		v.SetBytes([]byte(`{"private":1}`))
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString("文 \"<x>\"\n")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(7)
	case reflect.Float64:
		v.SetFloat(0.5)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	default:
		for _, field := range v.Fields() {
			fill(field)
		}
	}
}

func filled[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem())
	return value
}

func readAttributes(into interface{ SetAttribute(string, attribute.Value) }, attributes []attribute.KeyValue) {
	for _, kv := range attributes {
		into.SetAttribute(string(kv.Key), kv.Value)
	}
}

func TestEveryStepFieldSurvivesASpan(t *testing.T) {
	for kind, want := range map[Kind]Step{
		KindLLM:  {Common: filled[Common](), LLM: filled[LLM]()},
		KindTool: {Common: filled[Common](), Tool: filled[Tool]()},
	} {
		want.Kind, want.SpanID, want.Label = kind, "", ""
		got := Step{Common: Common{Start: spanTime, End: spanTime}}
		readAttributes(&got, want.AppendAttributes(nil, true))
		assert.Equal(t, want.View(), got.View())
	}
}

func TestEveryRunFieldSurvivesASpan(t *testing.T) {
	want := filled[Run]()
	want.TraceID, want.Steps = "", nil
	got := Run{Start: spanTime, End: spanTime}
	readAttributes(&got, want.AppendAttributes(nil, true))
	assert.Equal(t, want, got)
}

func TestUnknownTimesAndCountsStayUnknown(t *testing.T) {
	sent := Step{Common: Common{Kind: KindLLM}, LLM: LLM{Usage: Usage{OutputTokens: new(int64(0))}}}
	got := Step{Common: Common{Start: spanTime, End: spanTime}}
	readAttributes(&got, sent.AppendAttributes(nil, true))
	assert.Equal(t, sent, got)
}

func TestSpansWithoutContentKeepWhatScoringNeeds(t *testing.T) {
	const private = "private"
	model := Step{Common: Common{Kind: KindLLM, Error: private}, LLM: LLM{
		Input: []Message{{Role: RoleUser, Text: private}}, Text: private, Reasoning: private,
		ToolCalls: []ToolCall{{Name: "find", Arguments: Arguments(private)}},
	}}
	tool := Step{Common: Common{Kind: KindTool}, Tool: Tool{Name: "find", Arguments: Arguments(private), Result: private}}
	run := Run{Ending: Ending{Output: private}, Tools: []ToolDefinition{{Name: "find", Description: private, Effect: EffectRead}}}

	for _, kv := range run.AppendAttributes(tool.AppendAttributes(model.AppendAttributes(nil, false), false), false) {
		assert.NotContains(t, kv.Value.String(), private)
		assert.False(t, IsContent(string(kv.Key)), kv.Key)
	}
	var gotModel Step
	readAttributes(&gotModel, model.AppendAttributes(nil, false))
	assert.Equal(t, []ToolCall{{Name: "find"}}, gotModel.ToolCalls)
	var gotRun Run
	readAttributes(&gotRun, run.AppendAttributes(nil, false))
	assert.True(t, gotRun.ContentOmitted)
	assert.Equal(t, []ToolDefinition{{Name: "find", Effect: EffectRead}}, gotRun.Tools)
}

func FuzzSetAttribute(f *testing.F) {
	f.Add(`[{"role":"user","parts":[{"type":"tool_call","name":"a","arguments":"{\"b\":"}]}]`)
	f.Add(`[{"name":"a","parameters":{"type":`)
	f.Fuzz(func(t *testing.T, text string) {
		run := Run{Steps: []Step{{Common: Common{Kind: KindLLM}}, {Common: Common{Kind: KindTool}}}}
		for key := range contentKeys() {
			run.SetAttribute(key, attribute.StringValue(text))
			run.Steps[0].SetAttribute(key, attribute.StringValue(text))
			run.Steps[1].SetAttribute(key, attribute.StringValue(text))
		}
		_, err := json.Marshal(run)
		require.NoError(t, err)
	})
}
