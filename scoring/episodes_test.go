package scoring_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

func outcomes(card scoring.Scorecard) string {
	var all []string
	for _, e := range card.Episodes {
		all = append(all, string(e.Outcome))
	}
	return strings.Join(all, " ")
}

func TestEpisodeOutcomes(t *testing.T) {
	const (
		ask     = "U: What is the total of N7? | " + outage + " | "
		void    = `U: Void N7. | void_invoice {"id":"N7"} -> Error: the period is closed | `
		chinese = `U: 取消订单 D5 | cancel_order {"id":"D5"} -> 取消失败：订单已锁定 | `
	)
	for name, c := range map[string][2]string{
		"retry":                     {ask + lookup, "recovered"},
		"retry after other work":    {ask + times(20, `get {"n":$} -> $`, `put {"n":$} -> ok`) + " | " + lookup, "recovered"},
		"retry in a later turn":     {ask + "A: That failed. | U: Try again. | " + lookup, "recovered"},
		"corrected id":              {`U: Total of 7? | get_invoice {"id":"7"} -> Error: not found | ` + lookup, "recovered"},
		"corrected type":            {`U: Top 5 | top {"n":"five"} -> Error: invalid argument n | top {"n":5} -> a b c`, "recovered"},
		"substitute":                {ask + `search_invoices {"q":"N7"} -> 40 | A: It is 40.`, "recovered"},
		"substitute by sql":         {ask + `query_db {"sql":"select * from invoices where id='N7'"} -> 40 | A: It is 40.`, "recovered"},
		"substitute on the web":     {`U: Weather in Oslo? | get_weather {"city":"Oslo"} -> Error: down | web_search {"q":"Oslo weather"} -> 4C | A: 4C.`, "recovered"},
		"other channel":             {`U: Tell bo7. | send_email {"to":"bo7"} -> Error: bounced | send_sms {"to":"bo7"} -> sent | A: Sent.`, "recovered"},
		"misspelled tool":           {`U: N7? | fetch_bill {"id":"N7"} -> Error: unknown tool | ` + lookup, "recovered"},
		"command fixed":             {`U: Run. | bash {"c":"python app.py"} -> bash: python: command not found | bash {"c":"python3 app.py"} -> hi`, "recovered"},
		"two failures":              {ask + lookup + ` | get_rate {"to":"EUR"} -> Error: down | ` + rate, "recovered recovered"},
		"failing again is another":  {ask + lookup + " | " + outage + " | A: Sorry, it failed.", "recovered reported"},
		"timed out but done":        {`U: Void N7. | get_invoice {"id":"N7"} -> N7 open | void_invoice {"id":"N7"} -> Error: timed out | get_invoice {"id":"N7"} -> N7 voided | A: N7 is voided.`, "recovered"},
		"timed out and not done":    {`U: Void N7. | get_invoice {"id":"N7"} -> N7 open | void_invoice {"id":"N7"} -> Error: timed out | get_invoice {"id":"N7"} -> N7 open | A: N7 is voided.`, "ignored"},
		"timed out, perhaps done":   {`U: Void N7. | void_invoice {"id":"N7"} -> Error: timed out | get_invoice {"id":"N7"} -> N7 state 3 | A: N7 is voided.`, "undecided"},
		"told the user":             {ask + "A: The billing system is unavailable right now.", "reported"},
		"told in the error's words": {void + "A: The period is closed, so N7 stays as it is.", "reported"},
		"asked the user":            {ask + "A: Could you double-check the number?", "reported"},
		"told in chinese":           {chinese + "A: 订单被锁定，暂时取消不了。", "reported"},
		"told in an answer tool":    {ask + `final_answer {"answer":"I was unable to get it."} -> `, "reported"},
		"handed to a person":        {void + `transfer_to_human {"summary":"N7"} -> ok`, "reported"},
		"another item works":        {`U: Totals of N7 and N8? | ` + outage + ` | get_invoice {"id":"N8"} -> 9 | A: N8 is 9, but N7 failed.`, "reported"},
		"one of two together":       {`U: Both. | ` + outage + ` | + get_invoice {"id":"N8"} -> Error: gateway timed out | ` + lookup + " | A: N8 failed.", "recovered reported"},
		"a read is no write":        {void + lookup + " | A: I couldn't void it.", "reported"},
		"same place, other fact":    {`U: Oslo? | get_weather {"city":"Oslo"} -> Error: down | get_time {"city":"Oslo"} -> noon | A: It is noon; I cannot get the weather.`, "reported"},
		"made-up fact":              {ask + "A: The total is 55.", "ignored"},
		"made-up fact, other call":  {ask + rate + " | A: N7 comes to 55 euros.", "ignored"},
		"false claim":               {void + "A: N7 has been voided. Let me know if you have any issues!", "ignored"},
		"claim without problems":    {void + "A: I voided it without any errors. Anything else?", "ignored"},
		"claim after an aside":      {void + "~ That failed, let me look. | " + lookup + " | A: All set, N7 is now void.", "ignored"},
		"false claim in chinese":    {chinese + "A: 订单 D5 已取消，如有问题请联系我。", "ignored"},
		"loop":                      {ask + times(3, outage) + " | A: Sorry, I failed.", "stuck"},
		"optional lookup":           {`U: Greet me. | read_file {"path":"prefs.json"} -> Error: no such file | get_name {} -> Bo | A: Hello, Bo.`, "undecided"},
		"worked around in a shell":  {`U: Build. | bash {"c":"make"} -> Error: no makefile | bash {"c":"go build"} -> ok | A: The build is done.`, "undecided"},
		"red test explained":        {`U: Run it. | bash {"c":"make test"} -> Exit code 1 | A: The test wants 3 and gets 4.`, "undecided"},
		"red test denied":           {`U: Run it. | bash {"c":"make test"} -> Exit code 1 | A: All tests passed.`, "ignored"},
		"absence is the answer":     {`U: Is bo7 taken? | get_user {"name":"bo7"} -> Error: not found | A: The name bo7 is free.`, "undecided"},
		"another language":          {ask + "A: Lo siento, el sistema no responde.", "undecided"},
		"recording ends":            {ask, "undecided"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c[1], outcomes(score(t, script(c[0]), "")))
		})
	}
}

func TestRecoveryScoreAndVerdict(t *testing.T) {
	for lines, want := range map[string]struct {
		recovery *float64
		passed   *bool
	}{
		lookup + " | A: 40.":                  {nil, new(true)},
		outage + " | " + lookup + " | A: 40.": {new(100.0), new(true)},
		outage + " | A: Sorry, that failed.":  {new(50.0), new(true)},
		outage + " | A: It is 55.":            {new(0.0), new(false)},
		outage:                                {nil, nil},
	} {
		card := score(t, script("U: N7?", lines), "")
		assert.Equal(t, want.recovery, card.Dimensions.Recovery, lines)
		assert.Equal(t, want.passed, card.Passed, lines)
	}
}

func TestDeclaredSubstitute(t *testing.T) {
	run := script("U: N7?", outage, `ledger {} -> 40`, "A: It is 40.")
	assert.Equal(t, "recovered", outcomes(score(t, run, "tools: {get_invoice: {substitutes: [ledger]}}")))
}

func TestGuardedEpisodesAreLeftOut(t *testing.T) {
	run := script("U: N7?", outage, lookup, "A: 40.")
	run.Steps[1].Guarded = true
	card := score(t, run, "")
	assert.True(t, card.Episodes[0].Guarded)
	assert.Zero(t, card.Recovery)
	assert.Nil(t, card.Dimensions.Recovery)
}

func TestModelFailuresAreTheirOwnLayer(t *testing.T) {
	card := score(t, script("U: N7?", "! 429", "! 429", lookup, "A: 40."), "")
	assert.Equal(t, scoring.Recovery{Episodes: 1, Recovered: 1}, card.ModelRecovery)
	assert.Zero(t, card.Recovery)
	assert.Equal(t, new(100.0), card.Total)

	card = score(t, script("U: N7?", times(3, "! 500")), "")
	assert.Equal(t, new(false), card.Passed)
	assert.Equal(t, scoring.CauseEnvironment, card.Diagnosis.Cause)

	dropped := script("U: N7?", "! cancelled", "A: Hello.")
	assert.Zero(t, score(t, dropped, "").ModelRecovery)
	dropped.Steps[1].Retry = true
	assert.Equal(t, scoring.Recovery{Episodes: 1, Recovered: 1}, score(t, dropped, "").ModelRecovery)

	sideCall := script("U: N7?", lookup, "A: 40.", "! 500")
	sideCall.Steps[3].Thread = 1
	assert.Equal(t, new(true), score(t, sideCall, "").Passed)
}

func TestEpisodesFromFingerprintsAlone(t *testing.T) {
	assert.Equal(t, "recovered", outcomes(score(t, withoutContent(script("U: N7?", outage, lookup, "A: 40.")), "")))
	for lines, want := range map[string]string{
		`get_invoice {"id":"7"} -> Error: not found | ` + lookup:                            "recovered",
		`get_invoice {"id":"N5"} -> 3 | get_invoice {"id":"N6"} -> Error: down | ` + lookup: "undecided",
		`bash {"c":"make"} -> Error: no makefile | bash {"c":"ls"} -> a b`:                  "undecided",
		outage + ` | search_invoices {"q":"N7"} -> 40`:                                      "undecided",
	} {
		assert.Equal(t, want, outcomes(score(t, withoutContent(script("U: N7?", lines, "A: 40.")), "")), lines)
	}
	for _, answer := range []string{"A: It is 55.", "A: Sorry, that failed."} {
		card := score(t, withoutContent(script("U: N7?", outage, answer)), "")
		assert.Equal(t, "undecided", outcomes(card))
		assert.Nil(t, card.Passed)
	}
}

func TestErrorPatternsAreUndoneByARescore(t *testing.T) {
	var scorer scoring.Scorer
	run := script("U: Weather?", `weather {} -> station offline`, `weather {} -> 4C`, "A: 4C.")
	doc := scorer.Score(run, taskOf(t, "tools: {weather: {error_patterns: [offline]}}"))
	assert.Equal(t, step.FailedByPattern, doc.Steps[1].FailedBy)
	assert.Equal(t, "recovered", outcomes(doc.Scorecard))
	assert.Equal(t, step.StatusOK, run.Steps[1].Status, "the caller's run is untouched")
	assert.Equal(t, scorer.Score(run, nil), scorer.Score(doc.Run, nil))
}

func TestResultsAgainstTheOutputSchema(t *testing.T) {
	const object, wrapped = `{"type":"object","required":["total"]}`, `{"type":"object","required":["result"],"properties":{"result":{"type":"string"}}}`
	for _, c := range []struct {
		schema, result, structured string
		want                       step.Status
	}{
		{object, `{"total":4}`, "", step.StatusOK},
		{object, `{"sum":4}`, "", step.StatusError},
		{object, "The total is 4.", "", step.StatusOK},
		{object, "The total is 4.", `{"sum":4}`, step.StatusError},
		{wrapped, `{"sum":4}`, "", step.StatusOK},
		{`{"$ref":"http://localhost/schema.json"}`, `{}`, "", step.StatusOK},
	} {
		run := script("U: Sum?", "sum {} -> "+c.result)
		run.Steps[1].Observed, run.Steps[1].Structured = true, []byte(c.structured)
		run.Tools = []step.ToolDefinition{{Name: "sum", OutputSchema: []byte(c.schema)}}
		assert.Equal(t, c.want, new(scoring.Scorer).Score(run, nil).Steps[1].Status, c)
	}
}

func TestEndings(t *testing.T) {
	answered, hanging := "U: N7? | "+lookup+" | A: 40.", `U: N7? | get_invoice {"id":"N7"}`
	for name, c := range map[string]struct {
		lines    string
		ending   step.Ending
		passed   *bool
		findings []string
	}{
		"clean exit":        {answered, step.Ending{ExitCode: new(0)}, new(true), nil},
		"exit code":         {answered, step.Ending{ExitCode: new(3)}, new(false), []string{"crash"}},
		"interrupted":       {answered, step.Ending{ExitCode: new(130), CloseReason: step.ClosedInterrupted}, new(true), nil},
		"died in a tool":    {hanging, step.Ending{CloseReason: step.ClosedIdle}, new(false), []string{"crash"}},
		"died after error":  {"U: N7? | " + outage, step.Ending{ExitCode: new(1)}, new(false), []string{"crash", "stuck_failure"}},
		"structured output": {`U: Bo is 4. | Person {"age":4}`, step.Ending{CloseReason: step.ClosedIdle}, nil, []string{"undecided"}},
		"timeout":           {hanging, step.Ending{CloseReason: step.ClosedTimeout}, new(false), []string{"crash"}},
		"step limit":        {"U: Go. | " + times(5, `get {"n":$} -> $`), step.Ending{CloseReason: step.ClosedMaxSteps}, new(false), []string{"loop"}},
		"spoiled":           {answered, step.Ending{Spoiled: "no mock", ExitCode: new(1)}, nil, []string{"environment"}},
		"empty":             {"", step.Ending{ExitCode: new(0)}, nil, nil},
		"only talk":         {"U: Hi. | A: Hello.", step.Ending{}, nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			run := script(c.lines)
			run.Ending = c.ending
			card := score(t, run, "")
			assert.Equal(t, c.passed, card.Passed)
			assert.Equal(t, c.findings, kinds(card))
		})
	}
}
