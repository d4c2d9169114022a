package tape

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/smithy-go/eventstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
)

const (
	secret = "plain-Looking-4f9a1c77e2Qz"
	chat   = "https://api.test/v1/chat/completions"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRedactor() *redact.Redactor {
	r := must(redact.New(redact.Config{}))
	r.Learn(http.Header{"X-Api-Key": {secret}}, nil)
	return r
}

func show(r *Recorder, address string, header http.Header, request, response []byte) {
	x := r.Begin(&traffic.Request{Method: http.MethodPost, URL: must(url.Parse(address)), Header: header, Start: time.Now()})
	x.RequestBody(request)
	x.RequestEnd()
	x.Response(http.StatusOK, header, time.Now())
	x.ResponseBody(response, time.Now())
	x.End(nil, time.Now())
}

func fileOf(t testing.TB, r *Recorder) []byte {
	var file bytes.Buffer
	require.NoError(t, r.Finish(Head{}).write(&file))
	return file.Bytes()
}

func TestSizeIsLinearInARunsLength(t *testing.T) {
	size := func(turns int) int {
		r := NewRecorder(newRedactor())
		var messages, sent []string
		for turn := range turns {
			messages = append(messages, fmt.Sprintf(`{"role":"user","content":"%d %s"}`, turn, strings.Repeat("word ", 20)))
			sent = append(sent, fmt.Sprintf(`{"model":"m","seed":%d,"system":%q,"messages":[%s],"tools":[{"name":"t"}]}`,
				turn, strings.Repeat("rule ", 200), strings.Join(messages, ", ")))
			show(r, chat, nil, []byte(sent[turn]), []byte(`{}`))
			r.cutting.Wait() // as a model's latency would
		}
		file := fileOf(t, r)
		assert.Equal(t, 1, bytes.Count(file, []byte(`\"0 word`)))
		again := must(read(bytes.NewReader(file), "", true))
		for i, x := range again.Exchanges {
			require.Equal(t, sent[i], string(again.RequestBody(x)))
		}
		return len(file)
	}
	assert.InDelta(t, 10, float64(size(500))/float64(size(50)), 0.5)
}

func TestNoSecretReachesTheFile(t *testing.T) {
	var zipped bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	must(zip.Write([]byte(`{"model":"m","password":"opensesame1","messages":[{"content":"a"},{"content":"` + secret + `"}]}`)))
	require.NoError(t, zip.Close())

	r := NewRecorder(must(redact.New(redact.Config{})))
	show(r, chat+"?key=AIzaQueryKey12345678&city=Oslo", http.Header{"Content-Encoding": {"gzip"}, "X-Other": {"private"}}, zipped.Bytes(), zipped.Bytes())
	show(r, chat, http.Header{"Content-Encoding": {"unknown"}}, []byte("scrambled"), []byte("scrambled"))
	// The credential shows only after the text that quotes it.
	show(r, chat, http.Header{"Authorization": {"Bearer " + secret}}, nil, nil)
	file := fileOf(t, r)
	assert.NotRegexp(t, secret+"|opensesame|AIza|Oslo|private|scrambled|base64", string(file))

	again := must(read(bytes.NewReader(file), "", true))
	first := again.Exchanges[0]
	assert.JSONEq(t, `{"model":"m","password":"[REDACTED]","messages":[{"content":"a"},{"content":"[REDACTED]"}]}`, redact.Untag(string(first.Body)))
	assert.Equal(t, string(first.Body), string(again.RequestBody(first)))
	assert.Len(t, first.Query, 1)
	assert.NotEmpty(t, again.Exchanges[1].Gap)
}

func awsFrame(kind, payload string) string {
	var frame bytes.Buffer
	headers := eventstream.Headers{{Name: ":event-type", Value: eventstream.StringValue(kind)}}
	must(0, eventstream.NewEncoder().Encode(&frame, eventstream.Message{Headers: headers, Payload: []byte(payload)}))
	return frame.String()
}

type stream struct {
	address string
	event   func(piece []byte) string
}

func sse(format string) func([]byte) string {
	return func(piece []byte) string { return "data: " + fmt.Sprintf(format, piece) + "\r\n\r\n" }
}

const anthropicDelta = `{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":%s}}`

var streams = map[string]stream{
	"chat":      {chat, sse(`{"choices":[{"index":0,"delta":{"content":%s},"logprobs":{"content":[{"token":%[1]s}]}}]}`)},
	"anthropic": {"https://api.test/v1/messages", sse(anthropicDelta)},
	"gemini":    {"https://api.test/v1beta/models/g:streamGenerateContent", sse(`{"candidates":[{"content":{"parts":[{"text":%s}]}}]}`)},
	"ollama":    {"http://localhost/api/chat", func(piece []byte) string { return fmt.Sprintf(`{"message":{"content":%s}}`+"\n", piece) }},
	"converse": {"https://bedrock.test/model/m/converse-stream", func(piece []byte) string {
		return awsFrame("contentBlockDelta", fmt.Sprintf(`{"contentBlockIndex":0,"delta":{"text":%s}}`, piece))
	}},
	"invoke": {"https://bedrock.test/model/anthropic.claude/invoke-with-response-stream", func(piece []byte) string {
		return awsFrame("chunk", `{"bytes":"`+base64.StdEncoding.EncodeToString(fmt.Appendf(nil, anthropicDelta, piece))+`"}`)
	}},
}

func (s stream) spell(text string) (body []byte) {
	for piece := range slices.Chunk([]rune(text), 4) {
		body = append(body, s.event(must(json.Marshal(string(piece))))...)
	}
	return body
}

func TestASecretSpelledOverManyEventsIsRedactedAndTheStreamStaysValid(t *testing.T) {
	for name, s := range streams {
		endpoint, _ := wire.Recognise(http.MethodPost, must(url.Parse(s.address)))
		clean := Redact(newRedactor(), s.spell("密钥 is "+secret+", keep it."))
		assert.Equal(t, "密钥 is [REDACTED], keep it.", redact.Untag(endpoint.Reply(http.StatusOK, nil, clean).Text), name)
		assert.NotContains(t, string(clean), "king", name)

		harmless := s.spell("Nothing to hide here.")
		assert.Equal(t, harmless, Redact(newRedactor(), harmless), name)
	}
}

func TestInterleavedToolCallsAreRedactedApart(t *testing.T) {
	var body []byte
	for piece := range slices.Chunk([]byte(`{"q":"`+secret+`"}`), 5) {
		for index := range 2 {
			body = fmt.Appendf(body, `data: {"choices":[{"delta":{"tool_calls":[{"index":%d,"function":{"arguments":%q}}]}}]}`+"\n\n", index, piece)
		}
	}
	calls := wire.OpenAIChat().Reply(http.StatusOK, nil, Redact(newRedactor(), body)).ToolCalls
	require.Len(t, calls, 2)
	for _, call := range calls {
		assert.JSONEq(t, `{"q":"[REDACTED]"}`, redact.Untag(string(call.Arguments)))
	}
}

func TestReadFile(t *testing.T) {
	r := NewRecorder(newRedactor())
	show(r, chat, nil, []byte(`{"messages":[{"content":"你好"}]}`), []byte{0xff, 0xfe, 1})
	good, path := string(fileOf(t, r)), filepath.Join(t.TempDir(), "t")
	load := func(content string) (*Tape, error) {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return ReadFile(path)
	}
	want := must(load(good))
	assert.Equal(t, Bytes{0xff, 0xfe, 1}, want.Exchanges[0].Body)
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good))
	for _, saved := range []string{"\ufeff" + good, strings.ReplaceAll(good, "\n", "\r\n\r\n"), utf16} {
		assert.Equal(t, want, must(load(saved)))
	}
	for content, problem := range map[string]string{
		"":                        "is empty",
		`{"log":{}}`:              ":1: not a wirescore recording",
		`{"wirescore_traffic":2}`: "upgrade",
		good[:len(good)-9]:        ":3: the recording is damaged",
		good + `{"exchange":{"request":[{"parts":[0,9]}]}}`: ":4: the request refers to parts",
	} {
		_, err := load(content)
		assert.ErrorContains(t, err, problem)
	}
}

func FuzzRecord(f *testing.F) {
	for _, s := range streams {
		f.Add(s.spell(secret))
	}
	f.Add([]byte(` {"messages":[{"a":1} , {"b":[2]}],"tools":[{}],"x":`))
	f.Add([]byte(`[{"text":"a"},{"text":"b"`))
	redactor := newRedactor()
	f.Fuzz(func(t *testing.T, body []byte) {
		var table partTable
		segments, _ := table.store(body, true)
		plain := Tape{}
		for _, part := range table.parts {
			plain.parts = append(plain.parts, Bytes(part))
		}
		require.Equal(t, string(body), string(plain.RequestBody(&Exchange{Request: segments})))

		r := NewRecorder(redactor)
		show(r, chat, nil, body, body)
		require.Len(t, must(read(bytes.NewReader(fileOf(t, r)), "", true)).Exchanges, 1)
	})
}
