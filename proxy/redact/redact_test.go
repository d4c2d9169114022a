package redact_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/step"
)

// random stands in for a key's body. Keys are put together from it so that no scanner takes this file for a leak.
const random = "q7Zt4Lm9Xw2Bc8Nv5Kd1Hs6Jf3Gp0RyUaEiOo1Tn"

var marker = regexp.MustCompile(`\[REDACTED:[a-z]{8}\]`)

func hideTags(s string) string { return marker.ReplaceAllString(s, "█") }

func newRedactor(t testing.TB, patterns ...string) *redact.Redactor {
	t.Helper()
	r, err := redact.New(redact.Config{Patterns: patterns})
	require.NoError(t, err)
	return r
}

// leaks mark each secret with «».
var leaks = []string{
	"Incorrect API key provided: «sk-proj-" + random + "». Check it.",
	"line\n«sk-ant-api03-" + random + "»",
	"«sk-test-0123456789abcdef» «AIza" + random + "» «ghp_" + random + "» «hf_" + random + "» «xoxb-1234-" + random + "»",
	"密钥是«gsk_" + random + "»。",
	"id «AKIA" + "ABCDEFGH12345678»\naws_secret_access_key = «" + random + "»",
	"token «eyJ" + random + ".eyJ" + random + "." + random + "».",
	"«-----BEGIN RSA PRIVATE" + " KEY-----\n" + random + "\n-----END RSA PRIVATE" + " KEY-----» follows",
	"«-----BEGIN PRIVATE" + " KEY-----\n" + random + "»",
	`curl -H "Authorization: Bearer «abc123»" -H 'x-api-key: «hunter»' --password «hunter2» --token=«` + random + "»",
	"sent Bearer «" + random + "» and Basic «dXNlcjpwYXNz»",
	"Cookie: «sid=1; theme=dark»\nAccept: */*",
	"postgres://app:«p@ss»@db:5432/x and https://«" + random + "»@git.test/x",
	"GET /v1?key=«" + random + "»&alt=sse&access_token=«abcd»&X-Amz-Signature=«" + random + "»",
	"grant_type=refresh_token&client_secret=«shh»&refresh_token=«abcdef»",
	"export DB_PASSWORD=«swordfish»\nGITHUB_TOKEN=«" + random + "»\nSTRIPE_KEY='«" + random + "»'",
	"db:\n  password: «swordfish»\n  user: app",
	"Server=x;Password=«abc»;AccountKey=«" + random + "==»;",
	"Your API key: «abc123def» works. **Password:** «hunter2»",
	`{'api_key': '«plain»', 'max_tokens': 5}`,
	`Error: 401 {\"apiKey\":\"«plain»\"}`,
	`{"mcp_servers":[{"authorization_token":"«plain»"}],"headers":{"Authorization":["Bearer «plain»"]}}`,
	`{"password":"«correct horse \"battery\"»","user":"ann"}`,
	`[{"name":"DB_PASSWORD","value":"«plain»"},{"name":"HOME","value":"/root"}]`,
	`{"body":"{\"client_secret\":\"«plain»\"}"}`,
	`{"api_keys":["«` + random + `»","«` + random + `»"]}`,
	"https://hooks.slack.com/services/«T0001/B0002/" + random + "»",
}

func TestSecretsAreRedacted(t *testing.T) {
	r := newRedactor(t)
	for _, leak := range leaks {
		text, want := strings.NewReplacer("«", "", "»", "").Replace(leak), regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(leak, "█")
		got := r.String(text)
		assert.Equal(t, want, hideTags(got))
		assert.Equal(t, got, r.String(got), "a second pass changes nothing")

		quoted, _ := json.Marshal(map[string]string{"output": text})
		var inside map[string]string
		require.NoError(t, json.Unmarshal(r.JSON(quoted), &inside))
		assert.Equal(t, got, inside["output"], "the same inside JSON")
	}
}

var harmless = []string{
	`{"max_tokens":4096,"input_tokens":12,"token":"USDC","token_type":"bearer","key":"order-2026-000123"}`,
	`{"nextPageToken":"` + random + `","continuation_token":"` + random + `","cursor":"eyJ` + random + `","idempotency_key":"` + random + `"}`,
	`{"id":"call_` + random + `","sha":"9fceb02d0ae598e95dc970b74767f19372d61af8","payment":"credit_card_4421486"}`,
	`{"password":"must be at least 8 characters","api_key":null,"secret":false,"authorization":"approved"}`,
	`{"properties":{"password":{"type":"string","description":"The password"},"api_key":{"type":"string"}},"required":["password","api_key"]}`,
	`{"api_key":"${OPENAI_API_KEY}","password":"********","access_token":"<your token>"}`,
	"Invalid API key: please check your settings. Password: required",
	"password = request.form['password']\nclient = OpenAI(api_key=api_key)\ndef f(password: str, token: Token): return password == other",
	"api_key = os.environ.get(\"KEY\")\nself.password = password\nsecret = settings.secret",
	"pin = getpass('Password: ')\ndef f(prompt='Password: ', passwd=None):",
	"The bearer of bad news used Bearer authentication and Basic training.",
	"task-0123456789abcdef0123 sk-learn-is-a-python-library hf_hub_download_with_a_very_long_name_v2 npm_config_registry_0123",
	"PWD=/home/ann1/projects/x9 https://example.test:8080/@ann?key=name&page_token=" + random + " ssh://git@host/x",
	"-----BEGIN CERTIFICATE-----\n" + random + "\n-----END CERTIFICATE-----",
	"密码 password: 请输入密码",
}

func TestOrdinaryTextIsKept(t *testing.T) {
	r := newRedactor(t)
	for _, text := range harmless {
		assert.Equal(t, text, r.String(text))
	}
}

func TestJSONStaysValid(t *testing.T) {
	r := newRedactor(t, `\d{3}-\d\d"?`, `badge (?P<secret>\w+)`)
	got := r.JSON([]byte(`{"password": 123456, "a": "123-45", "b": "badge x", "\u0073k-` + random + `": 1}`))
	assert.Equal(t, `{"password": "█", "a": "█", "b": "badge █", "█": 1}`, hideTags(string(got)))
}

func TestBadPatterns(t *testing.T) {
	for pattern, want := range map[string]string{"(": "pattern 1: error parsing", "x*": "matches empty text"} {
		_, err := redact.New(redact.Config{Patterns: []string{pattern}})
		assert.ErrorContains(t, err, want)
	}
}

func TestMarkersTellSecretsApart(t *testing.T) {
	r := newRedactor(t)
	assert.Equal(t, r.String("sk-a"+random), r.String("sk-a"+random))
	assert.NotEqual(t, r.String("sk-a"+random), r.String("sk-b"+random))
	assert.NotEqual(t, r.String("sk-a"+random), newRedactor(t).String("sk-a"+random), "a tag cannot be used to test guesses")
	assert.NotEqual(t, step.AppendMasked(nil, r.String("sk-a"+random)), step.AppendMasked(nil, r.String("sk-b"+random)))
}

func parse(t testing.TB, address string) *url.URL {
	t.Helper()
	u, err := url.Parse(address)
	require.NoError(t, err)
	return u
}

func TestLearnedCredentials(t *testing.T) {
	r := newRedactor(t)
	r.Learn(http.Header{
		"Authorization":             {"Bearer open sesame", "Basic YW5uOmhvcnNlc2hvZQ==", "Bearer not-needed", "Bearer ollama"},
		"Ocp-Apim-Subscription-Key": {"bluewhale"},
		"Helicone-Auth":             {"greenfinch"},
		"Cookie":                    {"zone=Europe/Amsterdam; sid=" + random},
		"Sec-Websocket-Protocol":    {"realtime, openai-insecure-api-key.redpanda"},
		"Proxy-Authorization":       {"Basic c3VwcG9ydC1ib3Q6"},
		"Idempotency-Key":           {"order-0001"},
	}, parse(t, "https://g.test/models/m:generateContent?key=grey%2Fheron"))
	r.Learn(nil, parse(t, "https://kv.test/get?key=customer-17"))

	assert.Equal(t, "█ █ x█x █ █ █ █ █", hideTags(r.String("open sesame horseshoe xbluewhalex greenfinch "+random+" redpanda grey/heron grey%2Fheron")))
	const kept = "not-needed ollama Europe/Amsterdam order-0001 customer-17 support-bot"
	assert.Equal(t, kept, r.String(kept))
}

func TestCredentialsOfAProcess(t *testing.T) {
	r := newRedactor(t)
	r.LearnProcess(
		[]string{"SHOP_API_KEY=blue-whale", "SHOP_KEY=" + random, "SORT_KEY=customer_name", "POSTGRES_PASSWORD=postgres", "EMPTY_TOKEN="},
		[]string{"agent", "--password", "greenfinch", "--api-key=red-panda", "--key", "order-0001", "--no-secret", "--verbosity"})

	assert.Equal(t, "█ █ █ █", hideTags(r.String("blue-whale "+random+" greenfinch red-panda")))
	const kept = "customer_name postgres order-0001 --verbosity"
	assert.Equal(t, kept, r.String(kept))
}

func TestLearningIsBoundedAndKeepsWhatIsInUse(t *testing.T) {
	r := newRedactor(t)
	learn := func(secret string) { r.Learn(http.Header{"X-Api-Key": {secret}}, nil) }
	learn("used-only-once")
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			for i := range 1200 {
				learn(fmt.Sprintf("%d-tenant-%d", i, worker))
				learn("used-all-along")
				assert.NotContains(t, r.String("used-all-along"), "along")
			}
		})
	}
	workers.Wait()
	assert.Equal(t, "used-only-once █", hideTags(r.String("used-only-once used-all-along")))
}

func TestURL(t *testing.T) {
	r := newRedactor(t)
	for address, want := range map[string]string{
		"https://ann:pw@h.test/a%20b?key=1&alt=sse&q=private#part":            "https://h.test/a%20b?alt=sse",
		"https://h.test/v1/projects/acme/locations/eu/models/m:predict":       "https://h.test/v1/projects/█/locations/eu/models/m:predict",
		"https://h.test/model/arn%3Aaws%3Abedrock%3Aeu%3A123456789012%3Ap/go": "https://h.test/model/arn:aws:bedrock:eu:█:p/go",
		"https://api.telegram.org/bot1234:" + random + "/sendMessage":         "https://api.telegram.org/bot█/sendMessage",
		"https://h.test/projects/7/issues":                                    "https://h.test/projects/7/issues",
	} {
		assert.Equal(t, want, hideTags(r.URL(parse(t, address))))
	}
}

func TestHeader(t *testing.T) {
	got := newRedactor(t).Header(http.Header{"Content-Type": {"text/plain"}, "Authorization": {"x"}, "Openai-Organization": {"x"}, "X-New": {"x"}})
	assert.Equal(t, http.Header{"Content-Type": {"text/plain"}}, got)
}

func TestEveryTextOfAStepIsRedactedInACopy(t *testing.T) {
	const secret = "sk-" + random
	arguments := json.RawMessage(`{"a":"` + secret + `"}`)
	call := step.ToolCall{Name: secret, Arguments: arguments}
	original := step.Step{
		Common: step.Common{Error: secret},
		LLM: step.LLM{Model: secret, Text: secret, Reasoning: secret, ToolCalls: []step.ToolCall{call}, ProviderTools: []step.ProviderTool{{ToolCall: call, Result: secret}},
			Input: []step.Message{{Text: secret, Reasoning: secret, ToolCalls: []step.ToolCall{call}, ToolResults: []step.ToolResult{{Content: secret}}}}},
		Tool: step.Tool{Name: secret, Arguments: arguments, Result: secret, Structured: arguments, MCP: &step.MCPCall{Server: secret},
			Elicitations: []step.Elicitation{{Message: secret, Content: arguments}}, HTTPCalls: []step.HTTPCall{{URL: secret}}},
	}
	dump := func(s step.Step) string {
		text, err := json.Marshal([]any{s.Common, s.LLM, s.Tool})
		require.NoError(t, err)
		return string(text)
	}
	before, redacted := dump(original), original
	newRedactor(t).Step(&redacted)
	assert.Equal(t, strings.ReplaceAll(before, secret, "█"), hideTags(dump(redacted)))
	assert.Equal(t, before, dump(original))
}

func TestAnAccountLeavesAnErrorButNotAModelsName(t *testing.T) {
	const arn = "arn:aws:bedrock:eu:123456789012:inference-profile/p"
	s := step.Step{Common: step.Common{Error: "Denied on " + arn}, LLM: step.LLM{Model: arn}}
	newRedactor(t).Step(&s)
	assert.Equal(t, "Denied on arn:aws:bedrock:eu:█:inference-profile/p", hideTags(s.Error))
	assert.Equal(t, arn, s.Model)
}

func FuzzString(f *testing.F) {
	for _, text := range append(leaks, harmless...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(text))
	}
	r := newRedactor(f)
	f.Fuzz(func(t *testing.T, text string) {
		clean := r.String(text)
		if json.Valid([]byte(text)) {
			require.True(t, json.Valid([]byte(clean)), clean)
		}
		require.False(t, strings.HasSuffix(r.String(text+" sk-"+random), random), "no text hides a key that follows it")
	})
}

func BenchmarkString(b *testing.B) {
	r := newRedactor(b)
	for name, text := range map[string]string{
		"prose":        strings.Repeat("They asked for the key facts: which task is late, and by how many days? ", 1000),
		"near misses":  strings.Repeat("token=a&sk-sk-eyJ://-----BEGIN PRIVATE"+" KEY-----auth=\"", 2000),
		"JSON":         "[" + strings.Repeat(`{"id":"A-1042","status":"open","amount":12.5,"note":"left at the door"},`, 1000) + "1]",
		"escaped JSON": "[" + strings.Repeat(`{"id":"A-1042","status":"open","amount":12.5,"note":"left at\nthe door"},`, 1000) + "1]",
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.String(text)
			}
		})
	}
}

func BenchmarkLearn(b *testing.B) {
	r, u := newRedactor(b), parse(b, "https://api.openai.com/v1/chat/completions")
	header := http.Header{"Authorization": {"Bearer sk-" + random}, "Accept": {"*/*"}, "Content-Type": {"application/json"}, "User-Agent": {"x"}}
	for b.Loop() {
		r.Learn(header, u)
	}
}
