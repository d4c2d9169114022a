package scoring_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

const (
	lookup = `get_invoice {"id":"N7"} -> {"id":"N7","total":40}`
	outage = `get_invoice {"id":"N7"} -> Error: gateway timed out`
	rate   = `get_rate {"to":"EUR"} -> 0.92`
)

var patch = `apply_patch {"file":"a.go","diff":"` + strings.Repeat("keep this line of the function body and return early when the slice is empty ", 4) + `v$"} -> ` +
	strings.Repeat("The patch does not touch every line that the failing test covers. ", 4)

func TestLoops(t *testing.T) {
	for name, c := range map[string]struct {
		lines string
		kind  scoring.LoopKind
	}{
		"same call":                {times(3, lookup), scoring.LoopRepeat},
		"long stretch":             {times(30, lookup), scoring.LoopRepeat},
		"asked for together":       {lookup + " | + " + lookup + " | + " + lookup, scoring.LoopRepeat},
		"other lookups between":    {lookup + " | " + rate + " | " + lookup + ` | get_tax {} -> 7 | ` + lookup, scoring.LoopRepeat},
		"durations and pids":       {times(3, `shell {"cmd":"ls"} -> a.txt (pid 41$, took 0.$2s)`), scoring.LoopRepeat},
		"message ids":              {times(3, `check {} -> {"ok":true,"messageId":"m$","timestamp":171000000$}`), scoring.LoopRepeat},
		"request id in a header":   {times(3, `fetch {"u":"a"} -> X-Request-ID: r$ hello at 10:00:0$`), scoring.LoopRepeat},
		"made-up request ids":      {times(3, `get_invoice {"id":"N7","request_id":"q$"} -> 40`), scoring.LoopRepeat},
		"commentary in arguments":  {times(3, `read_file {"path":"a","explanation":"look $"} -> hello`), scoring.LoopRepeat},
		"case and spacing":         {`search {"q":"Refund rules"} -> none | search {"q":"refund  rules?"} -> none | search {"q":"REFUND RULES"} -> none`, scoring.LoopRepeat},
		"chinese punctuation":      {`search {"q":"退货政策"} -> 无结果 | search {"q":"退货政策。"} -> 无结果 | search {"q":"退货政策？"} -> 无结果`, scoring.LoopRepeat},
		"reworded query":           {`search {"q":"refund policy"} -> doc 4 | search {"q":"the refund policy"} -> doc 4 | search {"q":"policy refund"} -> doc 4`, scoring.LoopRepeat},
		"edits that change little": {times(3, patch), scoring.LoopRepeatedWrite},
		"fourth failure":           {times(4, outage), scoring.LoopRepeat},
		"failures that count up":   {times(4, `get_invoice {"id":"N7"} -> Error: attempt $ refused`), scoring.LoopRepeat},
		"one error":                {times(4, `login {"password":"guess$"} -> Error: account locked`), scoring.LoopSameError},
		"one error amid thoughts":  {times(4, `pay {"amount":$0} -> Error: wrong total`, `think {"thought":"try $"} -> `), scoring.LoopSameError},
		"two-step cycle":           {times(3, lookup, rate), scoring.LoopCycle},
		"five-step cycle":          {times(3, `a {} -> 1`, `b {} -> 2`, `c {} -> 3`, `d {} -> 4`, `e {} -> 5`), scoring.LoopCycle},
		"cycle after real work":    {`x {} -> 0 | y {} -> 0 | ` + times(4, lookup, rate) + " | " + lookup, scoring.LoopCycle},
		"cycle within one tool":    {times(3, `read {"p":"a"} -> 1`, `read {"p":"b"} -> 2`), scoring.LoopCycle},
		"edit and undo":            {times(3, `edit {"t":"a"} -> saved`, `run_tests {} -> 1 red`, `edit {"t":"b"} -> saved`, `run_tests {} -> 2 red`), scoring.LoopCycle},
		"the same edit and test":   {times(3, `edit {"t":"a"} -> saved`, `run_tests {} -> 1 red`), scoring.LoopCycle},
		"new record each time":     {times(3, `create_ticket {"title":"Printer"} -> {"ticket":"T$","status":"pending"}`), scoring.LoopRepeatedWrite},
		"growing reasoning":        {"~ Hm. | " + lookup + " | ~ Hm, that is odd. | " + lookup + " | ~ Hm, that is odd, so let me think it over. | " + lookup, scoring.LoopGrowingReasoning},
		"monologue":                {times(3, "A: I will look into it."), scoring.LoopRepeat},
		"endless poll":             {times(60, `get_job {} -> {"status":"queued"}`), scoring.LoopNoEnd},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, script("U: Help me.", c.lines, "A: Here you are."), "")
			require.Len(t, card.Loops, 1)
			assert.Equal(t, c.kind, card.Loops[0].Kind)
			assert.Equal(t, new(false), card.Passed)
			assert.Equal(t, scoring.CauseLoop, card.Diagnosis.Cause)
		})
	}
}

func TestRepetitionThatIsNoLoop(t *testing.T) {
	for name, lines := range map[string]string{
		"twice":                    times(2, lookup),
		"two rounds":               times(2, lookup, rate),
		"two retries":              times(3, outage),
		"third retry works":        times(3, outage) + " | " + lookup,
		"poll that never ends":     times(8, `get_job {} -> {"job":{"state":"RUNNING"}}`),
		"poll in prose":            times(5, `check_export {} -> The export is still running, 0 rows so far.`),
		"poll in chinese":          times(5, `check_export {} -> 任务处理中`),
		"poll by flag":             times(5, `get_operation {} -> {"done": false}`),
		"poll in other words":      times(5, `get_oven {} -> cold`) + ` | get_oven {} -> hot`,
		"poll with sleeps":         times(5, `get_oven {} -> cold`, `sleep {"s":5} -> ok`),
		"shell poll":               times(5, `bash {"cmd":"sleep 10; tail -1 log"} -> step 2`),
		"wait for a server":        times(5, `fetch {"u":"x"} -> Error: connection refused`, `wait {"s":2} -> ok`),
		"two jobs":                 times(4, `get_job {"id":1} -> queued`, `get_job {"id":2} -> running`),
		"paging by cursor":         times(6, `list {"cursor":"c$"} -> {"rows":[]}`),
		"paging by state":          times(6, `next_page {} -> row $`),
		"batch of generated ids":   times(6, `archive {"id":"0b9c1d2e-1111-4222-8333-44445555666$"} -> ok`),
		"batch of times":           times(6, `get_load {"at":"2026-01-01T0$:00:00Z"} -> 0`),
		"batch of request ids":     `list {} -> q1 q2 q3 q4 | ` + times(4, `approve {"request_id":"q$","note":"fine"} -> ok`),
		"batch of names":           `send_sms {"text":"Hi Ann, your parcel has shipped today"} -> sent | send_sms {"text":"Hi Bo, your parcel has shipped today"} -> sent | send_sms {"text":"Hi Cy, your parcel has shipped today"} -> sent`,
		"batch of similar texts":   `classify {"t":"the box came very late"} -> bad | classify {"t":"the box came very wet"} -> bad | classify {"t":"the box came very torn"} -> bad`,
		"batch of decimals":        `convert {"v":"1.25"} -> ok | convert {"v":"12.5"} -> ok | convert {"v":"125"} -> ok`,
		"lookup for each item":     times(5, rate, `get_invoice {"id":"N$"} -> $0`),
		"failures in one go":       `get {"id":"Z0"} -> Error: down | ` + times(5, `+ get {"id":"Z$"} -> Error: down`),
		"listed items all fail":    `list {} -> Z1 Z2 Z3 Z4 Z5 | ` + times(5, `get {"id":"Z$"} -> Error: no such item`),
		"some items fail":          times(5, `get {"id":"Y$"} -> Error: no such item`, `get {"id":"Z$"} -> fine`),
		"failing test after edit":  times(6, `bash {"cmd":"sed -i s/a/b$/ x"} -> `, `bash {"cmd":"make test"} -> Error: 1 test is red`),
		"read after each write":    times(5, `add_row {"n":$} -> ok`, `get_schema {} -> id, name`),
		"small edits, each tested": times(4, patch, `run_tests {} -> 1 red`),
		"key presses":              times(6, `press_key {"key":"Down"} -> ok`),
		"screenshots":              times(4, `look {} -> [image]`),
		"clock":                    times(4, `get_time {} -> 2026-01-01T10:00:0$Z`),
		"fresh ids are the point":  times(4, `new_uuid {} -> 0b9c1d2e-1111-4222-8333-44445555666$`),
		"fresh ids as JSON":        times(4, `new_uuid {} -> {"uuid":"0b9c1d2e-1111-4222-8333-44445555666$"}`),
		"asked again":              times(4, lookup, "A: It is 40.", "U: Once more."),
		"ordered several times":    "A: What? | U: Add three of them. | " + times(3, `add_to_cart {"sku":"K"} -> $ in cart`),
	} {
		t.Run(name, func(t *testing.T) {
			assert.Empty(t, score(t, script("U: Help me.", lines, "A: Here you are."), "").Loops)
		})
	}
}

func TestWhatATaskSaysOfRepetition(t *testing.T) {
	charge := script("U: Pay it.", times(2, `charge_card {"amount":40} -> charge c$`), "A: Paid.")
	assert.Empty(t, score(t, charge, "").Loops)
	assert.Len(t, score(t, charge, "tools: {charge_card: write}").Loops, 1)
	assert.Empty(t, score(t, script("U: Watch.", times(9, lookup)), "tools: {get_invoice: {polling: true}}").Findings)
}

func TestThreadsAreKeptApart(t *testing.T) {
	run := script("U: Go.", times(3, lookup))
	for i := range run.Steps {
		run.Steps[i].Thread = i / 2
	}
	assert.Empty(t, score(t, run, "").Loops)
}

func TestTwoStretchesAreTwoLoopsAndOnlyRepeatsAreRedundant(t *testing.T) {
	doc := new(scoring.Scorer).Score(script("U: Go.", times(3, lookup), times(3, rate), "A: Done."), nil)
	assert.Equal(t, []scoring.Loop{
		{Kind: scoring.LoopRepeat, Tool: "get_invoice", Steps: []int{1, 3, 5}}, {Kind: scoring.LoopRepeat, Tool: "get_rate", Steps: []int{7, 9, 11}},
	}, doc.Scorecard.Loops)
	assert.Equal(t, []step.Label{"effective", "effective", "redundant", "redundant"}, []step.Label{doc.Steps[0].Label, doc.Steps[1].Label, doc.Steps[2].Label, doc.Steps[3].Label})
	assert.Equal(t, 4, doc.Scorecard.WastedSteps)
}

func TestLoopsFromFingerprintsAlone(t *testing.T) {
	for lines, loops := range map[string]int{
		times(3, lookup):                     1,
		times(3, lookup, rate):               1,
		times(4, `x {"n":$} -> Error: nope`): 1,
		times(6, `get_job {} -> pending`):    0,
		times(6, `get {"n":$} -> ok`):        0,
	} {
		assert.Len(t, score(t, withoutContent(script("U: Go.", lines, "A: Done.")), "").Loops, loops, lines)
	}
}

func TestCallsWithNeitherContentNorFingerprintsEqualNoOther(t *testing.T) {
	run := script("U: Go.", times(5, lookup))
	for i := range run.Steps {
		run.Steps[i].Arguments, run.Steps[i].Result = nil, ""
	}
	assert.Empty(t, score(t, run, "").Findings)
}
