package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/mcp"
	"github.com/wirescore/wirescore/step"
)

func second(n int) time.Time { return time.Unix(int64(n)+1, 0) }

// play feeds a line a second: ">" from the client or "<" from the server, an optional channel, and the payload.
func play(s *mcp.Session, script string) (all mcp.Update) {
	for i, line := range strings.Split(strings.TrimSpace(script), "\n") {
		head, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		payload := []byte(text)
		m := mcp.Message{FromClient: strings.HasPrefix(head, ">"), Payload: payload, At: second(i)}
		if len(head) > 1 {
			m.Channel = head[1:]
		}
		update := s.Feed(m)
		clear(payload)
		all.Started = append(all.Started, update.Started...)
		all.Finished = append(all.Finished, update.Finished...)
		all.Tools = append(all.Tools, update.Tools...)
	}
	return all
}

func describe(calls []*mcp.Call) (lines []string) {
	for _, c := range calls {
		line := fmt.Sprintf("%s %s %s %s %s", c.Name, c.Status, c.ErrorType, c.FailedBy, c.Result)
		for _, e := range c.Elicitations {
			line += fmt.Sprintf(" (%s %s%s)", e.Message, e.Action, string(e.Content))
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

var scripts = []struct {
	name, script string
	want         []string
}{
	{"a batch, with the three outcomes and ids of both types", `
		> [{"id":1,"method":"tools/call","params":{"name":"a"}},{"id":"1","method":"tools/call","params":{"name":"b"}},{"id":2,"method":"tools/call","params":{"name":"c"}}]
		< [{"id":2,"error":{"code":-32602,"message":"Unknown tool"}},{"id":"1","result":{"isError":true,"content":[{"type":"text","text":"no"}]}}]
		< {"id":1,"error":null,"result":{"content":[{"type":"text","text":"yes"},{"type":"image","data":"AAAA"},{"type":"resource","resource":{"uri":"u","blob":"AAAA"}}]}}`,
		[]string{"c error -32602 protocol Unknown tool", "b error tool_error flag no", "a ok yes [image] [file u]"}},
	{"the server's own request reuses the id", `
		>a {"id":0,"method":"tools/call","params":{"name":"drop"}}
		>b {"id":1,"method":"tools/call","params":{"name":"other"}}
		<a {"id":0,"method":"elicitation/create","params":{"message":"Sure?"}}
		>c {"id":0,"result":{"action":"accept","content":{"ok":true}}}
		<a {"id":0,"result":{"content":[],"structuredContent":{"n":1}}}`,
		[]string{`drop ok {"n":1} (Sure? accept{"ok":true})`, "other unanswered"}},
	{"input_required rounds are one call", `
		>a {"id":1,"method":"tools/call","params":{"name":"drop","arguments":{"x":1,"y":2}}}
		<a {"id":1,"result":{"resultType":"input_required","inputRequests":{"q":{"method":"elicitation/create","params":{"message":"Sure?"}},"r":{"method":"roots/list"}}}}
		>b {"id":2,"method":"tools/call","params":{"name":"drop","arguments":{"y":2,"x":1},"inputResponses":{"q":{"action":"decline"}}}}
		<b {"id":2,"result":{"resultType":"input_required","requestState":"s"}}
		>c {"id":3,"method":"tools/call","params":{"name":"drop","arguments":{"x":1,"y":2},"requestState":"s"}}
		<c {"id":3,"result":{"resultType":"complete","content":[{"type":"text","text":"kept"}]}}`,
		[]string{"drop ok kept (Sure? decline)"}},
	{"a task of 2025-11-25", `
		> {"id":1,"method":"tools/call","params":{"name":"slow","task":{}}}
		< {"id":1,"result":{"task":{"taskId":"t","status":"working"}}}
		> {"id":9,"method":"tools/call","params":{"name":"other"}}
		< {"id":1,"method":"elicitation/create","params":{"message":"Sure?","_meta":{"io.modelcontextprotocol/related-task":{"taskId":"t"}}}}
		> {"id":2,"method":"tasks/get","params":{"taskId":"t"}}
		< {"id":2,"result":{"taskId":"t","status":"failed"}}
		> {"id":3,"method":"tasks/result","params":{"taskId":"t"}}
		< {"id":3,"result":{"isError":true,"content":[{"type":"text","text":"disk full"}]}}`,
		[]string{"slow error tool_error flag disk full (Sure? )", "other unanswered"}},
	{"a task of the extension", `
		> {"id":1,"method":"tools/call","params":{"name":"slow"}}
		< {"id":1,"result":{"resultType":"task","taskId":"t","status":"working"}}
		< {"method":"notifications/tasks","params":{"taskId":"t","status":"input_required","inputRequests":{"q":{"method":"elicitation/create","params":{"message":"Sure?"}}}}}
		> {"id":2,"method":"tasks/update","params":{"taskId":"t","inputResponses":{"q":{"action":"accept"}}}}
		< {"method":"notifications/tasks","params":{"taskId":"t","status":"input_required","inputRequests":{"q":{"method":"elicitation/create","params":{"message":"Sure?"}}}}}
		> {"id":3,"method":"tasks/get","params":{"taskId":"t"}}
		< {"id":3,"result":{"taskId":"t","status":"completed","result":{"content":[{"type":"text","text":"done"}]}}}`,
		[]string{"slow ok done (Sure? accept)"}},
	{"cancelled, and a late answer", `
		> {"id":1,"method":"tools/call","params":{"name":"a"}}
		> {"method":"notifications/cancelled","params":{"requestId":1}}
		< {"id":1,"result":{}}
		> {"id":2,"method":"tools/call","params":{"name":"b"}}
		< {"id":2,"result":{"task":{"taskId":"t"}}}
		> {"id":3,"method":"tasks/cancel","params":{"taskId":"t"}}
		< {"id":3,"result":{}}`,
		[]string{"a unanswered cancelled", "b unanswered cancelled"}},
	{"clients without sessions share ids", `
		>a {"id":1,"method":"tools/call","params":{"name":"a"}}
		>b {"id":1,"method":"tools/call","params":{"name":"b"}}
		>c {"id":1,"method":"ping"}
		<c {"id":1,"result":{}}
		<a {"id":1,"result":{"content":[{"type":"text","text":"for a"}]}}
		<b {"id":null,"error":{"code":-32020,"message":"mismatch"}}`,
		[]string{"a ok for a", "b error -32020 protocol mismatch"}},
	{"the old transport answers on another stream", `
		>post {"id":1,"method":"tools/call","params":{"name":"a"}}
		<get a log line
		<get {"id":1,"result":{}}`,
		[]string{"a ok"}},
}

func TestScripts(t *testing.T) {
	for _, c := range scripts {
		t.Run(c.name, func(t *testing.T) {
			s := mcp.NewSession("host", "tcp")
			got := play(s, c.script)
			finished := append(got.Finished, s.Close(second(99))...)
			assert.Equal(t, c.want, describe(finished))
			assert.ElementsMatch(t, got.Started, finished)
		})
	}
}

func TestACallHasItsDetails(t *testing.T) {
	got := play(mcp.NewSession("host", "tcp"), `
		> {"id":"r","method":"tools/call","params":{"name":"add","arguments":{"a":2},"_meta":{"traceparent":"00-1","io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}
		< {"id":"r","result":{"content":[{"type":"text","text":"5"}],"structuredContent":{"result":5},"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"sums"}}}}`).Finished
	require.Len(t, got, 1)
	assert.Equal(t, "00-1", got[0].TraceParent)
	assert.Equal(t, step.Step{
		Common: step.Common{Kind: step.KindTool, Status: step.StatusOK, Start: second(0), End: second(1), Observed: true},
		Tool: step.Tool{Name: "add", Arguments: []byte(`{"a":2}`), Result: "5", Structured: []byte(`{"result":5}`), Via: step.ViaMCP,
			MCP: &step.MCPCall{Server: "sums", ProtocolVersion: "2026-07-28", RequestID: "r", Transport: "tcp"}},
	}, got[0].Step)
}

func TestEffects(t *testing.T) {
	for annotations, want := range map[string]step.Effect{
		`null`:                      "",
		`{"title":"Search"}`:        "",
		`{"readOnlyHint":false}`:    step.EffectDestructive,
		`{"destructiveHint":true}`:  step.EffectDestructive,
		`{"destructiveHint":false}`: step.EffectWrite,
		`{"readOnlyHint":true,"destructiveHint":true}`: step.EffectRead,
	} {
		tools := play(mcp.NewSession("", "pipe"), `> {"id":1,"method":"tools/list"}`+"\n"+`< {"id":1,"result":{"tools":[{"name":"t","annotations":`+annotations+`}]}}`).Tools
		assert.Equal(t, []step.ToolDefinition{{Name: "t", Effect: want}}, tools, annotations)
	}
}

const callOnA = `>a {"id":1,"method":"tools/call","params":{"name":"t"}}`

func TestAnHTTPErrorFailsTheCall(t *testing.T) {
	s := mcp.NewSession("", "tcp")
	play(s, callOnA)
	assert.Empty(t, s.Fail("b", http.StatusNotFound, nil, second(1)))
	assert.Equal(t, []string{"t error 503 http Service Unavailable"}, describe(s.Fail("a", http.StatusServiceUnavailable, nil, second(1))))
}

func TestHangup(t *testing.T) {
	for version, resumable := range map[string]bool{"2025-11-25": true, "2026-07-28": false} {
		s := mcp.NewSession("", "tcp")
		s.Feed(mcp.Message{ProtocolVersion: version})
		play(s, callOnA)
		assert.Equal(t, 1, s.Open())
		ended := s.Hangup("a", second(1))
		assert.Zero(t, s.Open())
		resumed := play(s, `<get {"id":1,"result":{}}`).Finished
		assert.Equal(t, []string{map[bool]string{true: "t ok", false: "t unanswered"}[resumable]}, describe(append(ended, resumed...)), version)
	}
}

func TestStateIsBoundedAndNoCallIsLost(t *testing.T) {
	const calls = 5000
	s, evicted := mcp.NewSession("", "pipe"), 0
	for i := range calls {
		for _, c := range play(s, fmt.Sprintf(`> {"id":%d,"method":"tools/call","params":{"name":"t"}}`, i)).Finished {
			require.Equal(t, step.CaptureTruncated, c.Capture)
			evicted++
		}
	}
	assert.Less(t, s.Open(), calls)
	assert.Len(t, s.Close(second(1)), calls-evicted)
}

func TestSniff(t *testing.T) {
	assert.True(t, mcp.Sniff([]byte(`[{"method":"tools/call","jsonrpc":"2.0","par`)))
	assert.False(t, mcp.Sniff([]byte(`{"method":"card"}`)))
}

func FuzzSession(f *testing.F) {
	for _, c := range scripts {
		f.Add(c.script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		s := mcp.NewSession("", "tcp")
		got := play(s, script)
		finished := append(append(got.Finished, s.Hangup("a", second(1))...), s.Close(second(2))...)
		require.Len(t, finished, len(got.Started))
		for _, c := range finished {
			_, err := json.Marshal(c.Step)
			require.NoError(t, err)
		}
	})
}
