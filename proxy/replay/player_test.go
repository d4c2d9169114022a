package replay

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/proxy/tape"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

const api = "https://api.test/v1/chat/completions"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type call struct {
	url, body, reply string
	header           http.Header
	err              error
}

// playerOf records calls, and replays them under another redactor's key.
func playerOf(masks []string, calls ...call) *Player {
	recorder := tape.NewRecorder(must(redact.New(redact.Config{})))
	for _, c := range calls {
		seen := &traffic.Request{Method: http.MethodPost, URL: must(url.Parse(c.url)), Header: c.header}
		x := recorder.Begin(seen)
		x.RequestBody([]byte(c.body))
		x.RequestEnd()
		x.Response(http.StatusOK, c.header, seen.Start)
		x.ResponseBody([]byte(c.reply), seen.Start)
		x.End(c.err, seen.Start.AddDate(1, 0, 0))
	}
	return NewPlayer(recorder.Finish(tape.Head{Places: map[string]string{"workdir": "/tmp/then"}}), Options{
		Redactor: must(redact.New(redact.Config{})), Masks: must(Config{masks}.Compile()), Places: map[string]string{"workdir": "/tmp/now"},
	})
}

// send has no upstream, so a player that asked one would panic.
func (c call) send(ctx context.Context, p *Player) *http.Response {
	req := must(http.NewRequestWithContext(ctx, http.MethodPost, c.url, strings.NewReader(c.body)))
	req.Header = c.header
	return must(p.Intercept(req, &traffic.Request{}, nil).RoundTrip(req))
}

func (c call) ask(p *Player) (string, error) {
	resp := c.send(context.Background(), p)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func zipped(text string) string {
	var out bytes.Buffer
	zip := gzip.NewWriter(&out)
	must(zip.Write([]byte(text)))
	must(0, zip.Close())
	return out.String()
}

func TestWhatCountsOfARequest(t *testing.T) {
	form := func(boundary string) call {
		return call{url: api, body: "--" + boundary + "\r\n\r\nx", header: http.Header{"Content-Type": {"multipart/form-data; boundary=" + boundary}}}
	}
	sent := func(body string) call { return call{url: api, body: body} }
	for name, c := range map[string]struct {
		recorded, sent call
		masks          []string
		miss           string
	}{
		"order and spelling": {recorded: sent(`{"a":1.0,"b":"é"}`), sent: sent(`{ "b":"\u00e9", "a":1 }`)},
		"compression":        {recorded: sent(`{"a":1}`), sent: call{url: api, body: zipped(`{"a":1}`), header: http.Header{"Content-Encoding": {"gzip"}}}},
		"credentials":        {recorded: call{url: api + ":generate?key=AIzaRealKey1234567890", header: http.Header{"Authorization": {"Bearer x"}}}, sent: call{url: api + ":generate?key=dummy"}},
		"a secret":           {recorded: sent(`{"password":"opensesame1"}`), sent: sent(`{"password":"another-one2"}`)},
		"an echoed marker":   {recorded: sent(`{"a":"password=opensesame1","password":"opensesame1"}`), sent: sent(`{"a":"password=[REDACTED:ghjkmnpq]","password":"[REDACTED:ghjkmnpq]"}`)},
		"a local port":       {recorded: call{url: "http://127.0.0.1:1/mcp"}, sent: call{url: "http://localhost:2/mcp"}},
		"the folder":         {recorded: sent(`{"a":"in /tmp/then/x"}`), sent: sent(`{"a":"in /tmp/now/x"}`)},
		"a boundary":         {recorded: form("aaaa"), sent: form("bbbb")},
		"a masked field":     {recorded: sent(`{"a":1}`), sent: sent(`{"a":1,"user":"u2"}`), masks: []string{`^user: .*`}},
		"a date":             {recorded: sent(`{"a":"on 2026-06-30"}`), sent: sent(`{"a":"on 2026-07-01"}`), miss: "\n- a: \"on 2026-06-30\"\n+ a: \"on 2026-07-01\""},
		"beside a mask":      {recorded: sent(`{"a":"1 yes"}`), sent: sent(`{"a":"2 no"}`), masks: []string{`\d`}, miss: `+ a: "… no"`},
		"a hidden parameter": {recorded: call{url: api + "?q=a"}, sent: call{url: api + "?q=b"}, miss: "+ query q: "},
		"a record's key":     {recorded: call{url: "https://kv.test/get?key=a"}, sent: call{url: "https://kv.test/get?key=b"}, miss: "+ query key: "},
		"a remote port":      {recorded: call{url: "http://a.test:1/"}, sent: call{url: "http://a.test:2/"}, miss: "+ request: POST http://a.test:2/"},
		"a plain id":         {recorded: sent(`{"id":1}`), sent: sent(`{"id":2}`), miss: "- id: 1"},
		"a large id":         {recorded: sent(`{"n":9007199254740993}`), sent: sent(`{"n":9007199254740992}`), miss: "- n: "},
		"a type":             {recorded: sent(`{"a":1}`), sent: sent(`{"a":"1"}`), miss: "- a: 1"},
		"far into a text":    {recorded: sent(strings.Repeat("字", 999) + "old"), sent: sent(strings.Repeat("字", 999) + "new"), miss: "+ body: …" + strings.Repeat("字", 14) + "new"},
	} {
		t.Run(name, func(t *testing.T) {
			c.recorded.reply = "recorded"
			p := playerOf(c.masks, c.recorded, call{url: "https://far.test/"})
			reply := must(c.sent.ask(p))
			var ending step.Ending
			misses := p.End(&ending)
			assert.True(t, ending.Replay)
			if c.miss == "" {
				assert.Equal(t, "recorded", reply)
				assert.Empty(t, ending.Spoiled)
				return
			}
			require.Len(t, misses, 1)
			assert.Contains(t, misses[0].Why, c.miss)
			assert.NotEmpty(t, ending.Spoiled)
		})
	}
}

func TestEqualRequestsAreAnsweredInOrderUntilNoneIsLeft(t *testing.T) {
	a, b := call{url: api, body: `"a"`}, call{url: api, body: `"b"`}
	p := playerOf(nil, call{url: api, body: a.body, reply: "1"}, call{url: api, body: b.body, reply: "in /tmp/then"}, call{url: api, body: a.body, reply: "2"})
	assert.Equal(t, []string{"in /tmp/now", "1", "2"}, []string{must(b.ask(p)), must(a.ask(p)), must(a.ask(p))})
	assert.Contains(t, must(a.ask(p)), "more often than the 2 recorded")
}

func TestAnMCPReplyGetsTheIDsOfItsNewCall(t *testing.T) {
	rpc := func(id string) string {
		return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"t","_meta":{"progressToken":` + id + `}}}`
	}
	stream := func(id string) string {
		return `data: {"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":` + id + "}}\n\n" +
			`data: {"jsonrpc":"2.0","id":` + id + `,"result":{"id":7}}` + "\n\n"
	}
	p := playerOf(nil, call{url: api, body: rpc("7"), reply: stream("7")})
	assert.Equal(t, stream(`"x-1"`), must(call{url: api, body: rpc(`"x-1"`)}.ask(p)))
}

func TestAReplyEndsAsItDid(t *testing.T) {
	binary := "\x00\x00\xff/tmp/then"
	p := playerOf(nil,
		call{url: api + "/binary", reply: zipped(binary), header: http.Header{"Content-Encoding": {"gzip"}}},
		call{url: api + "/cut", reply: "half", err: errors.New("reset")},
		call{url: api + "/open", reply: "half", err: traffic.ErrClientGone})
	assert.Equal(t, binary, must(call{url: api + "/binary"}.ask(p)))
	body, err := call{url: api + "/cut"}.ask(p)
	assert.Equal(t, "half", body)
	require.ErrorContains(t, err, "reset")

	ctx, hangUp := context.WithCancel(t.Context())
	resp := call{url: api + "/open"}.send(ctx, p)
	defer resp.Body.Close()
	hangUp()
	_, err = io.ReadAll(resp.Body)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestBadMasks(t *testing.T) {
	for mask, problem := range map[string]string{"(": "RE2", `\d*`: "matches empty text"} {
		_, err := Config{[]string{mask}}.Compile()
		assert.ErrorContains(t, err, problem)
	}
}

func FuzzWhatWasRecordedIsMatched(f *testing.F) {
	f.Add(`{"messages":[{"a":"b"},{"c":[1,{}]}]}`)
	f.Add(`{"jsonrpc":"2.0","id":1,"method":"x"}`)
	f.Add("\xff\x00")
	f.Fuzz(func(t *testing.T, body string) {
		c := call{url: "https://api.test/", body: body, reply: "recorded"}
		require.Equal(t, "recorded", must(c.ask(playerOf(nil, c))))
	})
}
