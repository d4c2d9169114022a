package world

import (
	"encoding/json"
	"os"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring/task"
)

func prepare(source string) (*Plan, error) {
	set, err := task.Parse("task.yaml", []byte(source))
	if err != nil {
		return nil, err
	}
	plans, err := Prepare(set.Tasks...)
	return plans[0], err
}

func planOf(t testing.TB, source string) *Plan {
	t.Helper()
	plan, err := prepare(source)
	require.NoError(t, err)
	return plan
}

func shop(t testing.TB, more string) *Plan {
	t.Helper()
	source, err := os.ReadFile("testdata/shop.yaml")
	require.NoError(t, err)
	return planOf(t, string(source)+more)
}

func TestCalls(t *testing.T) {
	type call struct {
		tool, args string
		status     int
		want       string
	}
	for name, calls := range map[string][]call{
		"find ignores case": {{"get_order", `{"id":"a-01"}`, 200, `{"id":"A-01","state":"open","total":120}`}},
		"not found":         {{"get_order", `{"id":"Z"}`, 404, `not found: orders has no record with id "Z"`}},
		"invalid arguments": {
			{"get_order", `{}`, 400, "invalid arguments: missing property 'id'"},
			{"get_order", `{"id":1}`, 400, "invalid arguments: at '/id': got number, want string"},
			{"get_order", `{"id":"A-01","x":1}`, 400, "invalid arguments: additional properties 'x' not allowed"},
			{"get_order", `[]`, 400, "invalid arguments: they must be a JSON object"},
			{"list_orders", `{"state":"lost"}`, 400, "invalid arguments: at '/state': value must be one of 'open', 'shipped', 'refunded'"},
		},
		"pages": {
			{"list_orders", `{"state":null}`, 200, `{"items":[{"id":"A-03"},{"id":"A-02"}],"next_page":2,"page":1,"total":3}`},
			{"list_orders", `{"page":2}`, 200, `{"items":[{"id":"A-01"}],"next_page":null,"page":2,"total":3}`},
			{"list_orders", `{"page":9000000000000000000}`, 200, `{"items":[],"next_page":null,"page":4,"total":3}`},
		},
		"filters": {
			{"sales", `{"to":"2026-06"}`, 200, `{"orders":2,"revenue":200.5}`},
			{"sales", `{"from":"2026-06-30","to":"2026-06-30"}`, 200, `{"orders":1,"revenue":80.5}`},
			{"sales", `{"query":"LAMP desk"}`, 200, `{"orders":1,"revenue":120}`},
			{"sales", `{"query":"台灯"}`, 200, `{"orders":1,"revenue":9}`},
			{"sales", `{"tag":"gift","min":100}`, 200, `{"orders":1,"revenue":120}`},
			{"sales", `{"tag":"none"}`, 200, `{"orders":0,"revenue":0}`},
		},
		"a write shows in later reads": {
			{"refund", `{"order_id":"A-01","amount":500}`, 409, "At most 120 can be refunded."},
			{"refund", `{"order_id":"Z","amount":5}`, 404, `not found: orders has no record with id "Z"`},
			{"get_order", `{"id":"A-01"}`, 200, `{"id":"A-01","state":"open","total":120}`},
			{"refund", `{"order_id":"A-01","amount":20}`, 200, `{"amount":20,"date":"2026-06-30","id":1,"order":"A-01"}`},
			{"get_order", `{"id":"A-01"}`, 200, `{"id":"A-01","state":"refunded","total":120}`},
		},
		"insert, update and delete": {
			{"open_ticket", `{"title":"<wet>"}`, 201, `{"id":"T-0100","priority":"low","state":"open","title":"<wet>"}`},
			{"edit_ticket", `{"id":"T-0100","title":"dry"}`, 200, `{"id":"T-0100","priority":"low","state":"open","title":"dry"}`},
			{"drop_ticket", `{}`, 400, "invalid arguments: missing id"},
			{"drop_ticket", `{"id":["T-0099","T-0100"]}`, 200, `{"deleted":2}`},
			{"drop_ticket", `{"id":"T-0099"}`, 404, "No ticket T-0099."},
		},
		"a plain list is a sequence": {{"job", `{"any":1}`, 200, "queued"}, {"job", ``, 200, "running"}, {"job", `7`, 200, "running"}, {"job", ``, 200, "done"}, {"job", ``, 200, "done"}},
		"patterns":                   {{"weather", `{"city":"Oslo"}`, 200, "${snow} since 2026-06-23"}, {"weather", `{"city":"Rome"}`, 404, `not found: nothing matches {"city":"Rome"}`}},
	} {
		t.Run(name, func(t *testing.T) {
			w := shop(t, "").New()
			for _, c := range calls {
				assert.Equal(t, Reply{c.want, c.status}, w.Call(c.tool, json.RawMessage(c.args)), "%s %s", c.tool, c.args)
			}
			assert.NoError(t, w.Mistake())
		})
	}
}

func TestTrialsShareNoState(t *testing.T) {
	plan := shop(t, "given: [{update: orders, where: row.total > 100, set: {total: 150}}]\n")
	before := string(plan.New().State())
	assert.Contains(t, before, `"total":150`)
	var trials sync.WaitGroup
	for range 4 {
		trials.Go(func() {
			w := plan.New()
			assert.Contains(t, w.Call("refund", []byte(`{"order_id":"A-01","amount":150}`)).Text, `"id":1`)
			assert.Contains(t, string(w.State()), "refunded")
			assert.True(t, w.Called("refund"))
		})
	}
	trials.Wait()
	assert.Equal(t, before, string(plan.New().State()))
}

func TestABrokenMockChangesNothingAndIsReported(t *testing.T) {
	w := planOf(t, `task_id: t
world: {notes: []}
tools:
  add: {responses: [{insert: notes, result: "${args.n + 1}"}]}`).New()
	assert.Equal(t, Reply{"internal error", 500}, w.Call("add", []byte(`{}`)))
	assert.JSONEq(t, `{"notes":[]}`, string(w.State()))
	assert.ErrorContains(t, w.Mistake(), `task.yaml:4: the mock of add broke: the expression "args.n + 1"`)
	assert.False(t, w.Called("add"))
}

func TestMistakesNameTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		`tools: {a: {responses: [{find: order}]}}`:                                         `the world has no collection "order"`,
		`tools: {a: {responses: [{when: "rwo.id == 1", result: 1}]}}`:                      "unknown name rwo",
		`tools: {a: {responses: ["${args.id"]}}`:                                           "never closed",
		`tools: {a: {parameters: {id: text}, responses: [ok]}}`:                            "not a valid JSON Schema",
		`tools: {a: {input_schema: {type: string}, responses: [ok]}}`:                      "type: object",
		`tools: {a: {parameters: {id: string}, required: key, responses: [ok]}}`:           `"key" is required but is not a parameter`,
		`tools: {a: {parameters: {state: string}, responses: [{list: orders, by: stat}]}}`: `did you mean "state"`,
		`tools: {a: {http: /orders, responses: [ok]}}`:                                     "not a method and a URL",
		`tools: {a: {responses: [{find: orders, update: orders}]}}`:                        "more than one",
		`tools: {a: {responses: [{status: 500}]}}`:                                         "goes with error",
		`given: [{update: orders, where: row.id == 2, set: {a: 1}}]`:                       "changes nothing in orders",
		`now: next Tuesday`:                              "is not a time",
		`faults: [{kind: error}]`:                        "needs one target",
		`faults: [{tool: a, kind: inject}]`:              "plants nothing",
		`faults: [{tool: a, probability: 30}]`:           "at most 1",
		`files: {../escape.txt: x}`:                      "outside the trial's folder",
		`allow_hosts: ["https://example.com"]`:           "is not a host",
		`user: {replies: [{say: yes, if_called: nope}]}`: "not a mocked tool",
	} {
		_, err := prepare("task_id: t\nworld: {orders: [{id: 1}]}\n" + source)
		assert.ErrorContains(t, err, "task.yaml:3: ", source)
		assert.ErrorContains(t, err, want, source)
	}
}

func TestNowAsPeopleWriteIt(t *testing.T) {
	for source, want := range map[string]string{
		"2026-06-30": "2026-06-30T00:00:00Z", "2026-06-30 09:30": "2026-06-30T09:30:00Z", "2026-06-30T09:00:00+0800": "2026-06-30T09:00:00+08:00",
	} {
		assert.Equal(t, want, planOf(t, "task_id: t\nnow: "+source).Now().Format(time.RFC3339))
	}
}

func TestTheManualsFirstExampleRuns(t *testing.T) {
	page, err := os.ReadFile("../../../docs/mock-world.md")
	require.NoError(t, err)
	w := planOf(t, string(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1])).New()
	assert.Equal(t, Reply{"Order A2 is shipped and cannot be cancelled.", 409}, w.Call("cancel_order", []byte(`{"id":"A2"}`)))
	assert.Contains(t, w.Call("cancel_order", []byte(`{"id":"A1"}`)).Text, `"cancelled_at":"2026-06-30T09:00:00+08:00"`)
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"plain", "${a}", "a ${{x: '}'}.x} b", "$${x}", "${", `${"\`, "${}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		got, err := fillText(template, func(source string) (any, error) { return "${" + source + "}", nil })
		if err == nil && !regexp.MustCompile(`\$\$\{`).MatchString(template) {
			assert.Equal(t, template, got)
		}
	})
}

func FuzzArguments(f *testing.F) {
	plan := shop(f, "")
	for _, seed := range []string{`{"id":"A-01"}`, `{"page":-1}`, `{"from":[1],"min":1e999}`, `{"id":{"a":null}}`, `nul`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		w := plan.New()
		for name := range plan.tools {
			w.Call(name, arguments)
		}
		assert.True(t, json.Valid(w.State()))
	})
}
