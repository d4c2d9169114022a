package recorded_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/wirescore/wirescore/proxy/internal/runtest"
	"github.com/wirescore/wirescore/proxy/recorded"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/step"
)

type object = map[string]any

const (
	hello  = `{"role":"user","content":"你好"}`
	get    = `{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"get","arguments":"{}"}}]}`
	failed = `{"role":"tool","tool_call_id":"c","content":"Error: timeout"}`
	done   = `{"role":"assistant","content":"Done"}`
	chat   = "https://model.test/v1/chat/completions"
)

func conversation(messages ...string) string {
	return `{"model":"m","messages":[` + strings.Join(messages, ",") + `]}`
}

func reply(message string) string {
	return `{"choices":[{"message":` + message + `,"finish_reason":"stop"}]}`
}

func read(t *testing.T, reader func(io.Reader, string, *stitch.Tracer) error, text string) ([]step.Run, error) {
	t.Helper()
	r := runtest.New(t, stitch.Options{Content: true, Recorded: true})
	err := reader(strings.NewReader(text), "file", r.Tracer)
	return r.Runs(), err
}

func TestTranscripts(t *testing.T) {
	line := conversation(hello, get, failed, get, failed, done) + "\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line)
	require.NoError(t, err)
	const retried = "llm get! llm get! llm"
	for name, c := range map[string]struct{ text, want string }{
		"clean":                     {line, retried},
		"BOM, CRLF and blank lines": {"\ufeff\r\n" + strings.ReplaceAll(line, "\n", "\r\n\r\n"), retried},
		"UTF-16":                    {utf16, retried},
		"no last newline":           {strings.TrimSpace(line), retried},
		"pretty-printed":            {strings.ReplaceAll(line, ",", ",\n  "), retried},
		"in an array":               {"[\n" + line + "]", retried},
		"a bare list of messages":   {"[" + hello + ",\n" + done + "]", "llm"},
		"a call with no result":     {conversation(hello, get, hello, done), "llm get? llm"},
		"a message for each call":   {conversation(hello, get, get, failed, failed), "llm get! llm get!"},
		"ReAct": {conversation(hello, `{"role":"assistant","content":"Action: get\nAction Input: A1"}`,
			`{"role":"user","content":"Observation: fine"}`, done), "llm get llm"},
		"Anthropic blocks": {conversation(hello, `{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"get","input":{}}]}`,
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":"no","is_error":true}]}`), "llm get!"},
	} {
		t.Run(name, func(t *testing.T) {
			runs, err := read(t, recorded.ReadTranscripts, c.text)
			require.NoError(t, err)
			require.Equal(t, []string{c.want}, runtest.Outlines(runs))
			first := runs[0].Steps[0]
			assert.Equal(t, "你好", first.Input[0].Text)
			assert.True(t, !first.Observed && first.Start.IsZero())
		})
	}
}

func TestBadLinesAreNamedAndTheRestIsRead(t *testing.T) {
	runs, err := read(t, recorded.ReadTranscripts, strings.Join([]string{
		`{"messages": [`, `{"messages": ` + strings.Repeat("[", 2_000_000), `{"turns": []}`, `{"messages": [{"role": "bot"}]}`, `{"trial": "x"}`,
		`{"id": 7, "task": "order", "trial": 0, "agent": "shop", "reward": 1, "messages": [` + done + `]}`,
	}, "\n"))
	for _, want := range []string{"file: line 1: not valid JSON", "line 2: not valid JSON", `line 3: there is no list`, `line 4: message 1 has the role "bot"`, `line 5: "trial"`} {
		require.ErrorContains(t, err, want)
	}
	require.Len(t, runs, 1)
	assert.Equal(t, "7", runs[0].ID)
	assert.Equal(t, step.Labels{Agent: "shop", Task: "order", Trial: new(0)}, runs[0].Labels)
}

var epoch = time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)

// entry starts at a given second and lasts half of one.
func entry(second int, address, request, response string) object {
	return object{
		"startedDateTime": epoch.Add(time.Duration(second) * time.Second), "time": 500,
		"request":  object{"method": "POST", "url": address, "postData": object{"text": request}},
		"response": object{"status": 200, "content": object{"text": response}},
	}
}

func with(e object, name string, value any) object {
	e[name] = value
	return e
}

func har(entries ...object) string {
	text, err := json.Marshal(object{"log": object{"creator": object{"name": "test"}, "entries": entries}})
	if err != nil {
		panic(err)
	}
	return string(text)
}

func TestHAR(t *testing.T) {
	first := func() object { return entry(0, chat, conversation(hello), reply(get)) }
	second := func(at int) object { return entry(at, chat, conversation(hello, get, failed), reply(done)) }
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := w.Write([]byte(reply(get)))
	require.NoError(t, errors.Join(err, w.Close()))
	stored := func(content object) object {
		return with(first(), "response", object{"status": 200, "content": content, "headers": []object{{"name": "content-encoding", "value": "gzip"}}})
	}
	credential := object{"proxy-authorization": "Basic cnVuOng="}
	oldSSE := object{
		"startedDateTime": epoch, "time": 9000,
		"request": object{"method": "GET", "url": "https://tools.test/sse", "headers": []object{{"name": "accept", "value": "text/event-stream"}}},
		"response": object{"status": 200, "content": object{
			"mimeType": "text/event-stream",
			"text":     "event: endpoint\ndata: /post?s=1\n\ndata: {\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"isError\":true}}\n\n",
		}},
	}
	socket := object{
		"startedDateTime": epoch, "response": object{"status": 101, "_error": nil},
		"request": object{"method": "GET", "url": "wss://model.test/v1/responses", "headers": []object{{"name": "Upgrade", "value": "websocket"}}},
		"_webSocketMessages": []object{
			{"type": "send", "time": epoch.Unix() + 1, "data": `{"type":"response.create","model":"m","input":"Hi"}`},
			{"type": "receive", "time": epoch.Unix() + 2, "data": `{"type":"response.completed","response":{"id":"r","status":"completed"}}`},
		},
	}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"out of order, with a BOM": {"\ufeff" + har(second(1), first(), entry(2, "data:,x", "", "")), []string{"llm get! llm"}},
		"an hour apart":            {har(first(), second(3600)), []string{"llm get?", "llm"}},
		"stored decompressed":      {har(stored(object{"text": reply(get)})), []string{"llm get?"}},
		"base64, decompressed":     {har(stored(object{"text": []byte(reply(get)), "encoding": "base64"})), []string{"llm get?"}},
		"base64, still compressed": {har(stored(object{"text": zipped.Bytes(), "encoding": "base64"})), []string{"llm get?"}},
		"no response":              {har(with(first(), "response", object{"status": 0, "_error": "net::ERR_FAILED"})), []string{"llm!"}},
		"a run id":                 {har(with(first(), "_connectHeaders", credential), with(first(), "_connectHeaders", credential)), []string{"llm llm@1 get? get?@1"}},
		"a WebSocket":              {har(socket), []string{"llm"}},
		"MCP's old transport": {
			har(oldSSE, first(), entry(1, "https://tools.test/post?s=1", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get"}}`, "Accepted")),
			[]string{"llm mcp:get!"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			runs, err := read(t, recorded.ReadHAR, c.text)
			require.NoError(t, err)
			assert.Equal(t, c.want, runtest.Outlines(runs))
		})
	}
}

func TestABadHARIsNamedAndWhatCanBeIsRead(t *testing.T) {
	good := func() object { return entry(0, chat, conversation(hello), reply(done)) }
	whole := har(good(), good())
	for want, c := range map[string]struct {
		text string
		runs int
	}{
		"not a HAR file":           {`{"log": {}}`, 0},
		"entry 2: the file is dam": {whole[:len(whole)-20], 1},
		"entry 3: the file is":     {whole[:len(whole)-3], 2},
		"entry 1: startedDateTime": {har(with(good(), "startedDateTime", "noon"), good()), 1},
		"entry 1: time cannot":     {har(with(good(), "time", "long"), good()), 1},
		"max depth":                {`{"log": {"entries": [` + strings.Repeat("[", 1_000_000), 0},
	} {
		runs, err := read(t, recorded.ReadHAR, c.text)
		require.ErrorContains(t, err, want)
		assert.Len(t, runs, c.runs, want)
	}
}

// FuzzRead relies on the recorder, which fails on a panic or a miscounted run.
func FuzzRead(f *testing.F) {
	f.Add(conversation(hello, get, failed, done))
	f.Add(har(entry(0, chat, conversation(hello), reply(get)), entry(1, chat, conversation(hello, get, failed), reply(done))))
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = read(t, recorded.ReadHAR, text)
		_, _ = read(t, recorded.ReadTranscripts, text)
	})
}

func BenchmarkTranscripts(b *testing.B) {
	long := `{"role":"tool","tool_call_id":"c","content":"` + strings.Repeat(`{\"id\": \"A1\", \"state\": \"open\"}, `, 30) + `"}`
	text := strings.Repeat(conversation(hello, get, long, done, hello, get, long, get, long, done)+"\n", 100)
	tracer, err := stitch.New(stitch.Options{TracerProvider: stitch.NewProvider(), Content: true, Recorded: true})
	require.NoError(b, err)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		require.NoError(b, recorded.ReadTranscripts(strings.NewReader(text), "file", tracer))
	}
}
