package foreign_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/processor/assemble"
	"github.com/wirescore/wirescore/processor/foreign"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

type attrs = map[string]any

// span has its name in the attribute "name", its scope in "scope", and its events in "event:NAME".
type span struct {
	id, parent, start, end byte
	attributes             attrs
}

func gather(t *testing.T, list []span) *assemble.Assembler {
	traces := ptrace.NewTraces()
	scopes := traces.ResourceSpans().AppendEmpty().ScopeSpans()
	for _, s := range list {
		scope := scopes.AppendEmpty()
		out := scope.Spans().AppendEmpty()
		out.SetTraceID(pcommon.TraceID{1})
		out.SetSpanID(pcommon.SpanID{s.id})
		out.SetParentSpanID(pcommon.SpanID{s.parent})
		out.SetStartTimestamp(pcommon.Timestamp(s.start) * 1e9)
		out.SetEndTimestamp(pcommon.Timestamp(s.end) * 1e9)
		for _, key := range slices.Sorted(maps.Keys(s.attributes)) {
			switch value := s.attributes[key]; {
			case key == "name":
				out.SetName(value.(string))
			case key == "scope":
				scope.Scope().SetName(value.(string))
			case strings.HasPrefix(key, "event:"):
				event := out.Events().AppendEmpty()
				event.SetName(key[len("event:"):])
				require.NoError(t, event.Attributes().FromRaw(value.(attrs)))
			default:
				require.NoError(t, out.Attributes().PutEmpty(key).FromRaw(value))
			}
		}
	}
	a := assemble.New(assemble.DefaultLimits(), assemble.DefaultTimeouts())
	a.Add(traces, time.Time{})
	return a
}

func build(t *testing.T, list ...span) step.Run {
	a := gather(t, list)
	a.CloseAll(step.ClosedEndOfInput)
	closed := a.Closed()
	require.Len(t, closed, 1)
	return closed[0].Run()
}

// story tells a run a line a step.
func story(run step.Run) []string {
	var lines []string
	for _, s := range run.Steps {
		line := fmt.Sprintf("%s%s %s: %s", s.Name, s.Arguments, s.Status, s.Result)
		if s.Kind == step.KindLLM {
			line = "llm"
			if s.InputTokens != nil {
				line += fmt.Sprint(" ", *s.InputTokens)
			}
			for _, m := range s.Input {
				line += fmt.Sprintf(" %s=%s", m.Role, m.Text)
			}
			line += " > " + s.Text
		}
		lines = append(lines, strings.Repeat("\t", s.Thread)+strings.TrimSpace(line))
	}
	return lines
}

func TestEveryDialectTellsTheSameStory(t *testing.T) {
	const call = `{"role":"assistant","parts":[{"type":"tool_call","id":"c","name":"get","arguments":{"id":1}}]}`
	const question = `{"role":"user","parts":[{"type":"text","content":"Open?"}]}`
	for name, tc := range map[string]struct{ first, tool, second attrs }{
		"GenAI conventions": {
			attrs{"gen_ai.operation.name": "chat", "gen_ai.input.messages": "[" + question + "]", "gen_ai.output.messages": "[" + call + "]"},
			attrs{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "get", "gen_ai.tool.call.id": "c"},
			attrs{"gen_ai.operation.name": "chat", "gen_ai.output.messages": `[{"role":"assistant","parts":[{"type":"text","content":"Unknown."}]}]`,
				"gen_ai.input.messages": "[" + question + "," + call + `,{"role":"tool","parts":[{"type":"tool_call_response","id":"c","response":"Error: timeout"}]}]`},
		},
		"GenAI events": {
			attrs{"gen_ai.operation.name": "chat", "event:gen_ai.user.message": attrs{"content": `[{"text":"Open?"}]`},
				"event:gen_ai.choice": attrs{"message": `[{"toolUse":{"toolUseId":"c","name":"get","input":{"id":1}}}]`}},
			attrs{"gen_ai.operation.name": "execute_tool", "name": "execute_tool get", "event:gen_ai.choice": attrs{"message": `[{"text":"Error: timeout"}]`}},
			attrs{"gen_ai.operation.name": "chat", "event:gen_ai.choice": attrs{"message": "Unknown."},
				"event:gen_ai.tool.message": attrs{"content": `[{"toolResult":{"toolUseId":"c","content":[{"text":"Error: timeout"}]}}]`}},
		},
		"OpenInference": {
			attrs{"openinference.span.kind": "LLM", "llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.contents.0.message_content.text": "Open?",
				"llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "get", "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": `{"id":1}`},
			attrs{"openinference.span.kind": "TOOL", "tool.name": "get", "input.value": `{"args":[1],"kwargs":{}}`, "tool.parameters": `{"id":{}}`,
				"output.value": `{"type":"tool","data":{"content":"Error: timeout","tool_call_id":"c"}}`},
			attrs{"openinference.span.kind": "LLM", "output.value": `{"choices":[{"message":{"role":"assistant","content":"Unknown."}}]}`,
				"input.value": `{"messages":[{"role":"user","content":"Open?"},{"role":"tool","content":"Error: timeout"}]}`},
		},
		"OpenLLMetry": {
			attrs{"llm.request.type": "chat", "gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": "Open?",
				"gen_ai.completion.0.tool_calls.0.id": "c", "gen_ai.completion.0.tool_calls.0.name": "get", "gen_ai.completion.0.tool_calls.0.arguments": `{"id":1}`},
			attrs{"traceloop.span.kind": "tool", "name": "get.tool", "traceloop.entity.input": `{"input_str":"{'id': 1}","inputs":{"id":1}}`,
				"traceloop.entity.output": `{"output":"Error: timeout","kwargs":{}}`},
			attrs{"llm.request.type": "chat", "gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": "Open?", "gen_ai.completion.0.content": "Unknown.",
				"gen_ai.prompt.10.tool_call_id": "c", "gen_ai.prompt.10.content": "Error: timeout"},
		},
		"ADK": {
			attrs{"gen_ai.request.model": "m", "gcp.vertex.agent.llm_request": `{"contents":[{"role":"user","parts":[{"text":"Open?"}]}]}`,
				"gcp.vertex.agent.llm_response": `{"content":{"role":"model","parts":[{"function_call":{"name":"get","args":{"id":1}}}]}}`},
			attrs{"gen_ai.tool.name": "get", "gcp.vertex.agent.tool_response": `{"content":[{"type":"text","text":"Error: timeout"}],"isError":true}`},
			attrs{"gen_ai.request.model": "m", "gcp.vertex.agent.llm_response": `{"content":{"parts":[{"text":"hm","thought":true},{"text":"Unknown."}]}}`,
				"gcp.vertex.agent.llm_request": `{"contents":[{"role":"user","parts":[{"function_response":{"name":"get","response":{"result":"Error: timeout"}}}]}]}`},
		},
		"Vercel AI SDK": {
			attrs{"ai.operationId": "ai.generateText.doGenerate", "ai.prompt.messages": `[{"role":"user","content":[{"type":"text","text":"Open?"}]}]`,
				"ai.response.toolCalls": `[{"toolCallId":"c","toolName":"get","input":"{\"id\":1}"}]`},
			attrs{"ai.operationId": "ai.toolCall", "ai.toolCall.name": "get", "ai.toolCall.id": "c"},
			attrs{"ai.operationId": "ai.generateText.doGenerate", "ai.response.text": "Unknown.",
				"ai.prompt.messages": `[{"role":"tool","content":[{"type":"tool-result","toolCallId":"c","result":"Error: timeout"}]}]`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := []string{"llm user=Open? >", `get{"id":1} error: Error: timeout`, "llm > Unknown."}
			first, second := span{1, 0, 1, 2, tc.first}, span{3, 0, 5, 6, tc.second}
			withSpan, without := build(t, second, span{2, 0, 3, 4, tc.tool}, first), build(t, first, second)
			require.Equal(t, want, story(withSpan))
			require.Equal(t, want, story(without))
			assert.True(t, withSpan.Steps[1].Observed)
			assert.False(t, without.Steps[1].Observed)
			assert.True(t, without.Steps[0].NewTurn)

			for _, attributes := range []attrs{tc.first, tc.tool, tc.second} {
				stripped := ptrace.NewSpan()
				require.NoError(t, stripped.Attributes().FromRaw(attributes))
				stripped.Attributes().RemoveIf(func(key string, _ pcommon.Value) bool { return strings.HasPrefix(key, "event:") })
				foreign.StripContent(stripped)
				assert.NotRegexp(t, `Open|timeout|Unknown|"id"`, fmt.Sprint(stripped.Attributes().AsRaw()))
			}
		})
	}
}

func chat(tokens int, more ...any) attrs {
	a := attrs{"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": tokens, "gen_ai.usage.output_tokens": tokens}
	for pair := range slices.Chunk(more, 2) {
		a[pair[0].(string)] = pair[1]
	}
	return a
}

func tool(name, id string) attrs {
	return attrs{"gen_ai.tool.name": name, "gen_ai.tool.call.id": id}
}

func agent(name string) attrs {
	return attrs{"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name, "gen_ai.usage.input_tokens": 999}
}

func TestEachCallCountsOnce(t *testing.T) {
	for name, tc := range map[string]struct {
		spans []span
		want  []string
	}{
		"nested, with a plain span between": {
			[]span{{1, 0, 1, 9, chat(5, "output.value", "hi")}, {2, 1, 2, 8, attrs{"http.method": "POST"}}, {3, 2, 3, 7, chat(5)}, {4, 3, 4, 6, attrs{"llm.request.type": "chat"}}},
			[]string{"llm 5 > hi"}},
		"an outer span sums two":     {[]span{{1, 0, 1, 9, chat(12)}, {2, 1, 2, 3, chat(5)}, {3, 1, 4, 5, chat(7)}}, []string{"llm 5 >", "llm 7 >"}},
		"two libraries side by side": {[]span{{1, 0, 1, 4, chat(5, "scope", "a")}, {2, 0, 2, 3, chat(5, "scope", "b")}}, []string{"llm 5 >"}},
		"equal calls in parallel":    {[]span{{1, 0, 1, 4, chat(5)}, {2, 0, 2, 3, chat(5)}}, []string{"llm 5 >", "llm 5 >"}},
		"the same span twice":        {[]span{{1, 0, 1, 4, chat(5)}, {1, 0, 1, 4, chat(5)}}, []string{"llm 5 >"}},
		"a tool and its MCP call": {
			[]span{{1, 0, 1, 4, tool("shop_get", "c")}, {2, 1, 2, 3, attrs{"mcp.method.name": "tools/call", "name": "tools/call get"}}, {3, 0, 5, 6, tool("(merged tools)", "")}},
			[]string{"shop_get ok:"}},
		"a tool that calls itself": {[]span{{1, 0, 1, 4, tool("task", "a")}, {2, 1, 2, 3, tool("task", "b")}}, []string{"task ok:", "\ttask ok:"}},
		"a sub-agent under a model's span": {
			[]span{{1, 0, 1, 9, agent("a")}, {2, 1, 2, 8, chat(5)}, {3, 2, 3, 7, tool("ask", "c")}, {4, 3, 4, 6, agent("b")}, {5, 4, 5, 6, chat(5)}},
			[]string{"llm 5 >", "ask ok:", "\tllm 5 >"}},
		"an agent beside another": {[]span{{1, 0, 1, 9, agent("a")}, {2, 1, 2, 3, chat(5)}, {3, 0, 4, 6, agent("b")}, {4, 3, 5, 6, chat(7)}}, []string{"llm 5 >", "\tllm 7 >"}},
		"a handoff":               {[]span{{1, 0, 1, 3, agent("a")}, {2, 1, 2, 3, chat(5)}, {3, 0, 4, 6, agent("b")}, {4, 3, 5, 6, chat(7)}}, []string{"llm 5 >", "llm 7 >"}},
		"embeddings and chains": {
			[]span{{1, 0, 1, 9, attrs{"openinference.span.kind": "CHAIN", "llm.model_name": "m"}}, {2, 1, 2, 3, attrs{"gen_ai.operation.name": "embeddings", "gen_ai.request.model": "e"}}, {3, 1, 4, 5, chat(5)}},
			[]string{"llm 5 >"}},
		"only the agent tells the exchange": {
			[]span{{1, 0, 1, 9, attrs{"openinference.span.kind": "AGENT", "input.value": "Open?", "output.value": "Yes."}}, {2, 1, 2, 3, tool("get", "c")}},
			[]string{"llm user=Open? >", "get ok:", "llm > Yes."}},
		"parents in a cycle": {[]span{{1, 2, 1, 2, chat(5)}, {2, 3, 1, 2, attrs{}}, {3, 2, 1, 2, attrs{}}}, []string{"llm 5 >"}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tc.want, story(build(t, tc.spans...))) })
	}
}

func TestEarlierTurnsAreContext(t *testing.T) {
	const history = `{"role":"user","content":"yes"},{"role":"assistant","content":"Sure?"},{"role":"user","content":"yes"}`
	run := build(t, span{1, 0, 1, 2, chat(1, "input.value", "["+history+"]", "gen_ai.conversation.id", "c1")},
		span{2, 0, 3, 4, chat(2, "input.value", "["+history+`,{"role":"assistant","content":"Really?"},{"role":"user","content":"yes"}]`)})
	assert.Equal(t, []string{"llm 1 user=yes >", "llm 2 user=yes >"}, story(run))
	assert.Len(t, run.Context, 2)
	assert.Equal(t, "c1", run.ConversationID)
}

func TestCallsWithoutContentAreNoLoop(t *testing.T) {
	var calls []span
	for i := range byte(6) {
		calls = append(calls, span{i + 1, 0, 2 * i, 2*i + 1, tool("search", "")})
	}
	doc := new(scoring.Scorer).Score(build(t, calls...), nil)
	assert.True(t, doc.ContentOmitted)
	assert.Empty(t, doc.Scorecard.Loops)
}

func TestAFinalAnswerIsNoToolUse(t *testing.T) {
	request := span{1, 0, 1, 2, chat(1, "output.value", `{"tool_calls":[{"id":"c","name":"final_answer","arguments":{"answer":"Open."}}]}`)}
	for _, run := range []step.Run{build(t, request), build(t, request, span{2, 0, 3, 4, tool("final_answer", "c")})} {
		assert.Equal(t, []string{"llm 1 >", `final_answer{"answer":"Open."} ok:`}, story(run))
		assert.Zero(t, new(scoring.Scorer).Score(run, nil).Scorecard.ToolCalls)
	}
}

func TestARepeatedHistoryIsHeldOnce(t *testing.T) {
	var calls []span
	for i := range byte(100) {
		calls = append(calls, span{i + 1, 0, i, i + 1, chat(1, "input.value", strings.Repeat("x", 100_000))})
	}
	_, bytes := gather(t, calls).Held()
	assert.InDelta(t, 200_000, bytes, 100_000)
}

func FuzzSpan(f *testing.F) {
	f.Add("llm.input_messages.0.message.content", `[{"type":"text","text":"hi"}]`)
	f.Add("gen_ai.output.messages", `[{"role":"assistant","parts":[{"type":"tool_call","arguments":"{"}]}]`)
	f.Add("output.value", `{"output":{"kwargs":{"tool_call_id":"c","content":[[]]}},"kwargs":{}}`)
	f.Add("gen_ai.tool.definitions", `[{"name":"a","parameters":{"x"}]`)
	f.Add("input.value", `{"args":[{}],"kwargs":{}}`)
	f.Fuzz(func(t *testing.T, key, value string) {
		var list []span
		for i, kind := range []string{"AGENT", "LLM", "TOOL"} {
			if strings.HasPrefix(key, "event:") {
				return
			}
			list = append(list, span{byte(i + 1), byte(i), 1, 2, attrs{key: value, "openinference.span.kind": kind}})
		}
		a := gather(t, list)
		a.CloseAll(step.ClosedEndOfInput)
		for _, pending := range a.Closed() {
			for _, s := range pending.Run().Steps {
				_, err := s.MarshalJSON()
				require.NoError(t, err)
			}
		}
	})
}
