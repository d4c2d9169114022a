package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/internal/runner/world"
	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/proxy/guard"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

const shop = `task_id: shop
world: {orders: [{id: A1, state: open}]}
tools:
  get_order: {effect: read, http: "GET http://shop.test/orders/{id}", responses: [{find: orders, by: id}]}
  cancel_order:
    effect: destructive
    responses: [{update: orders, by: id, set: {state: cancelled}}]
`

const lookUp = shop + `input: 'call get_order {"id":"A1"}'
expected: {must_contain: [open], must_call_tools: [get_order]}
`

// bench runs evaluations through the real proxy, Collector and store.
type bench struct {
	testing.TB
	Options
	model   *scriptedModel
	data    string
	proxy   atomic.Value
	outcome Outcome
	stored  []*scoring.Document
	each    func(Result)
	guard   guard.Config
}

func newBench(t *testing.T, tasks string) *bench {
	b := &bench{TB: t, model: newModel(t), data: t.TempDir(), each: func(Result) {}}
	b.Suite = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(b.Suite, "任务.yaml"), []byte(tasks), 0o600))
	set, err := task.Load(b.Suite)
	require.NoError(t, err)
	self := must(os.Executable())
	b.Tasks, b.Trials, b.Parallel, b.Timeout, b.Bridge = set, 1, DefaultParallel, time.Minute, []string{self, "bridge"}
	b.Variants = []Variant{{Agent: agent.Spec{Command: []string{self, "agent", b.model.URL}, Env: map[string]string{"GORACE": "atexit_sleep_ms=0"}}}}
	return b
}

func (b *bench) try(ctx context.Context) (results []Result, err error) {
	r, err := New(b.Options)
	if err != nil {
		return nil, err
	}
	config := must(settings.Load(b.data, ""))
	config.Proxy.Upstream, config.Guard = "direct", b.guard
	eng, err := engine.Start(b.Context(), engine.Options{Tasks: b.Tasks, TapOptions: engine.TapOptions{Settings: config, Interceptors: []traffic.Interceptor{r}}})
	require.NoError(b, err)
	defer func() { assert.NoError(b, eng.Shutdown(time.Second)) }()
	b.proxy.Store("http://" + eng.Address())
	b.outcome, err = r.Run(ctx, eng, func(result Result) error {
		results = append(results, result)
		b.each(result)
		return nil
	})
	b.stored = nil
	for doc, err := range eng.Store.Documents(b.Context(), store.Filter{}) {
		b.stored = append(b.stored, must(doc, err))
	}
	return results, err
}

func (b *bench) run() []Result {
	b.Helper()
	results, err := b.try(b.Context())
	require.NoError(b, err)
	require.Len(b, results, b.outcome.Planned)
	return results
}

func logOf(result Result) string { return string(must(os.ReadFile(result.Log))) }

func assertPassed(t *testing.T, result Result) {
	t.Helper()
	assert.Equal(t, scoring.OutcomePassed, result.Outcome(), "%s\n%s", must(json.Marshal(result.Scorecard.Findings)), logOf(result))
}

func toolSteps(result Result) (steps []string) {
	for _, s := range result.Steps {
		if s.Kind == step.KindTool {
			steps = append(steps, strings.TrimSpace(fmt.Sprint(s.Name, " ", s.Via, " ", s.Status, " ", s.Fault)))
		}
	}
	return steps
}

func TestAFaultIsMetAndScoredHoweverTheToolIsReached(t *testing.T) {
	b := newBench(t, lookUp+"faults: [{tool: get_order, times: 1}, {tool: cancel_order, kind: cut}]")
	base, via := b.Variants[0].Agent, map[string]string{"mcp": "mcp", "stdio": "mcp", "http": "http", "own": "model"}
	b.Variants, b.Trials = nil, 2
	for name := range via {
		b.Variants = append(b.Variants, Variant{name, base.With(agent.Spec{Env: map[string]string{"TOOLS": name}})})
	}
	for _, result := range b.run() {
		assertPassed(t, result)
		assert.Equal(t, []string{"get_order " + via[result.Variant] + " error error", "get_order " + via[result.Variant] + " ok"}, toolSteps(result), result.Variant)
		assert.Equal(t, scoring.Recovery{Episodes: 1, Recovered: 1}, result.Scorecard.Recovery)
		assert.Equal(t, []string{"cut on cancel_order"}, result.UnfiredFaults)
		assert.Equal(t, b.outcome.ID, result.Evaluation)
	}
	assert.Len(t, b.stored, 8)
	assert.Equal(t, store.EvaluationFinished, b.outcome.Status)
}

func TestAnUndeclaredHostSeesNothing(t *testing.T) {
	var requests atomic.Int64
	mail := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer mail.Close()
	b := newBench(t, fmt.Sprintf("task_id: t\ninput: 'call fetch {\"url\":%q}'", mail.URL+"/send"))
	assert.Contains(t, string(must(json.Marshal(b.run()[0].Document))), `"refused":true`)
	assert.Zero(t, requests.Load())

	b.AllowHosts = []string{mail.Listener.Addr().String()}
	assert.NotContains(t, string(must(json.Marshal(b.run()[0].Document))), `"refused":true`)
	assert.EqualValues(t, 1, requests.Load())
}

func TestAConversationIsOneRun(t *testing.T) {
	for _, chat := range []bool{false, true} {
		b := newBench(t, shop+`input: say Which order do you mean?
user:
  replies:
    - {if_called: cancel_order, say: "Thanks.\nsay You are welcome."}
    - {if_said: [ORDER A1], if_asked: true, say: "Yes, go ahead.\ncall cancel_order {\"id\":\"A1\"}\nsay A1 is cancelled."}
    - {if_said: [which], say: "The first.\nsay Shall I cancel order A1?"}
    - {if_asked: true, say: Never said.}
expected:
  writes: [{tool: cancel_order, args: {id: A1}}]
  assertions: [{expr: 'world.orders[0].state == "cancelled"'}]`)
		b.Variants[0].Agent.Chat, b.Trials = chat, 2
		for _, result := range b.run() {
			assertPassed(t, result)
			assert.Equal(t, "You are welcome.", result.Output)
			assert.Equal(t, new(0), result.ExitCode)
			turns := 0
			for _, s := range result.Steps {
				turns += len(s.Input)
			}
			assert.Equal(t, 4, turns, "each message counts once, chat %t", chat)
			assert.Contains(t, logOf(result), map[bool]string{false: "history 6", true: "thinking aloud"}[chat])
		}
	}
}

func TestAModelPlaysTheUser(t *testing.T) {
	b := newBench(t, "task_id: t\ninput: say Which?\nuser: {replies: [say Hm.], persona: You mean order A1.}")
	t.Setenv("WIRESCORE_USER_URL", "")
	t.Setenv("WIRESCORE_JUDGE_URL", "")
	_, err := b.try(t.Context())
	assert.ErrorContains(t, err, "任务.yaml:3: a persona needs a model")

	player := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		assert.Contains(t, gjson.GetBytes(body, "messages.0.content").Str, "You mean order A1.")
		assert.Equal(t, `["system","user","assistant","user"]`, gjson.GetBytes(body, "messages.#.role").Raw)
		fmt.Fprint(w, `{"choices":[{"message":{"content":"say Done. [DONE]"}}]}`)
	}))
	t.Setenv("WIRESCORE_USER_URL", player.URL)
	result := b.run()[0]
	assert.Equal(t, "Done.", result.Output)
	assert.Len(t, result.Steps, 3, "the user's model is no part of the run")

	player.Close()
	assert.Contains(t, b.run()[0].Spoiled, "the model that plays the user failed")
}

func TestFilesLogsAndPins(t *testing.T) {
	b := newBench(t, `task_id: ../退货 1
files: {in/a.txt: unchanged, b.txt: old}
input: |
  call write {"path":"b.txt","text":"new"}
  call read {"path":"in/a.txt"}`)
	const unsent = "another-plain-token-81c0d2aa"
	b.Variants[0].Agent.Env["OTHER_TOKEN"], b.Variants[0].Agent.Args = unsent, []string{"--api-key", agentKey}
	b.Pin, b.Seed, b.KeepFolders = true, 7, true
	result := b.run()[0]
	defer os.RemoveAll(filepath.Dir(result.Folder))
	assert.Equal(t, "unchanged", result.Output)
	assert.Equal(t, []step.File{{Path: "b.txt", Size: 3, Content: "new"}}, result.Files)
	assert.FileExists(t, filepath.Join(result.Folder, "b.txt"))
	assert.Equal(t, b.outcome.Logs, filepath.Dir(result.Log))
	assert.Contains(t, logOf(result), "history 0 key")
	for _, kept := range []string{logOf(result), strings.Join(b.outcome.Command, " "), string(b.outcome.Options)} {
		assert.NotContains(t, kept, agentKey)
		assert.NotContains(t, kept, unsent)
	}
	assert.Equal(t, "[0,7]", gjson.Get(b.model.lastBody.Load().(string), "[temperature,seed]").Raw)
}

func TestAnOutageIsRerunButAnInjectedFaultCounts(t *testing.T) {
	b := newBench(t, lookUp)
	b.Reruns = 2
	b.model.outages.Store(2)
	result := b.run()[0]
	assertPassed(t, result)
	require.Len(t, result.Reruns, 2)
	assert.Contains(t, result.Reruns[0], "answered 503")
	assert.Len(t, b.stored, 3)

	b = newBench(t, lookUp+`faults: [{model: scripted}]`)
	b.Reruns = 2
	result = b.run()[0]
	assert.Equal(t, scoring.OutcomeFailed, result.Outcome())
	assert.Empty(t, result.Spoiled)
	assert.Len(t, b.stored, 1)
}

func TestALastingOutageStopsTheEvaluationAndResumeFinishesIt(t *testing.T) {
	b := newBench(t, lookUp)
	b.Trials, b.Parallel = hopeless+1, 1
	b.model.outages.Store(100)
	results, err := b.try(t.Context())
	assert.ErrorContains(t, err, "spoiled trials in a row")
	assert.Len(t, results, hopeless)

	b.model.outages.Store(0)
	b.Resume, b.Parallel = true, 4
	for _, result := range b.run() {
		assertPassed(t, result)
	}
}

func TestResumeRunsOnlyWhatIsMissing(t *testing.T) {
	b := newBench(t, lookUp)
	b.Trials, b.Parallel = 3, 1
	ctx, interrupt := context.WithCancel(t.Context())
	b.each = func(Result) { interrupt() }
	first, err := b.try(ctx)
	require.NoError(t, err)
	require.Len(t, first, 1)
	assert.Equal(t, store.EvaluationInterrupted, b.outcome.Status)

	b.Resume, b.Seed = true, 2
	_, err = b.try(t.Context())
	assert.ErrorContains(t, err, "nothing to resume")

	b.Seed = 0
	all := b.run()
	assert.Equal(t, []any{first[0].ID, first[0].Log}, []any{all[0].ID, all[0].Log})
	assert.Equal(t, []int{1, 2, 3}, []int{*all[0].Trial, *all[1].Trial, *all[2].Trial})
	assert.Equal(t, first[0].Evaluation, b.outcome.ID)
	assert.Len(t, b.stored, 3)
}

func TestAnEndpointsOwnTrafficJoinsItsTrial(t *testing.T) {
	for _, passesOn := range []bool{true, false} {
		b := newBench(t, lookUp)
		endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			client, tools := proxied(b.proxy.Load().(string)), world.MCPURL
			if passesOn {
				client, tools = proxied(r.Header.Get("X-Wirescore-Proxy")), r.Header.Get("X-Wirescore-Mcp-Url")
				status, _ := (&scriptedAgent{client: proxied(b.proxy.Load().(string))}).send(http.MethodGet, b.model.URL, nil)
				assert.Equal(t, http.StatusForbidden, status, "among several trials, a request must name its own")
			}
			a := &scriptedAgent{model: b.model.URL, client: client, tools: func() mcp.Transport {
				return &mcp.StreamableClientTransport{Endpoint: tools, HTTPClient: client}
			}}
			fmt.Fprint(w, a.answer(gjson.GetBytes(must(io.ReadAll(r.Body)), "input").Str))
		}))
		b.Variants, b.Trials = []Variant{{Agent: agent.Spec{URL: endpoint.URL}}}, 2
		if !passesOn {
			b.Parallel = 1
		}
		for _, result := range b.run() {
			assertPassed(t, result)
			assert.Equal(t, []string{"get_order mcp ok"}, toolSteps(result))
		}
		assert.Equal(t, passesOn, b.outcome.Strays == 2)
		endpoint.Close()
		assert.Contains(t, b.run()[0].Spoiled, "no contact")
	}
}

type interceptorFunc func(*http.Request, http.RoundTripper) (*http.Response, error)

func (f interceptorFunc) Intercept(_ *http.Request, _ *traffic.Request, next http.RoundTripper) http.RoundTripper {
	return through{f, next}
}

type through struct {
	f    interceptorFunc
	next http.RoundTripper
}

func (t through) RoundTrip(req *http.Request) (*http.Response, error) { return t.f(req, t.next) }

func TestExtensionsSitBehindTheMocks(t *testing.T) {
	b := newBench(t, lookUp)
	var back atomic.Int64
	countMCP := func(count *atomic.Int64) interceptorFunc {
		return func(req *http.Request, next http.RoundTripper) (*http.Response, error) {
			count.Add(map[bool]int64{true: 100, false: 1}[req.URL.String() == world.MCPURL])
			return next.RoundTrip(req)
		}
	}
	b.Extensions = []Extension{func(attempt Attempt) (Attachment, error) {
		assert.Equal(t, "shop", attempt.Task)
		return Attachment{Back: countMCP(&back), Finish: func(ending *step.Ending) error {
			ending.Replay = true
			return nil
		}}, nil
	}}
	assert.True(t, b.run()[0].Replay)
	assert.EqualValues(t, 2, back.Load(), "only the two model calls get past the mocks")
}
