package expect

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// script builds a run from steps split by " | ": "say TEXT", "aside TEXT" or
// "TOOL ARGS RESULT", where the result ! is a failure and ? is no answer.
func script(text string) *step.Run {
	run := &step.Run{}
	for line := range strings.SplitSeq(text, " | ") {
		name, rest, _ := strings.Cut(line, " ")
		s := step.Step{Common: step.Common{Kind: step.KindLLM, Status: step.StatusOK}}
		switch name {
		case "say":
			s.Text = rest
		case "aside":
			s.Text, s.ToolCalls = rest, make([]step.ToolCall, 2)
		default:
			arguments, result, _ := strings.Cut(rest, " ")
			s.Kind, s.Name, s.Arguments, s.Result = step.KindTool, name, step.Arguments(arguments), result
			if status, ok := map[string]step.Status{"!": step.StatusError, "?": step.StatusUnanswered}[result]; ok {
				s.Status = status
			}
		}
		run.Steps = append(run.Steps, s)
	}
	return run
}

func check(t *testing.T, keys string, run *step.Run, opinions Opinions) Report {
	t.Helper()
	set, err := task.Parse("task.yaml", []byte("task_id: t\n"+keys))
	require.NoError(t, err)
	return Check(run, set.Get("t"), opinions)
}

func verdicts(assertions []Assertion) (marks string) {
	for _, a := range assertions {
		switch {
		case a.Held == nil:
			marks += "?"
		case *a.Held:
			marks += "+"
		default:
			marks += "-"
		}
	}
	return marks
}

func TestARunThatExitsWellAfterAToolCall(t *testing.T) {
	for _, c := range []struct {
		run      string
		exitCode int
		want     string
	}{
		{`Reply {"text":"A1"} ?`, 0, "+-"},
		{`extract {"text":"A1"}`, 0, "+-"},
		{`get {"id":"A1"} ?`, 0, "??"},
		{`get {"id":"A1"} shipped`, 0, "??"},
		{`get {"id":"A1"} ?`, 1, "--"},
		{`get {} ! | say A1`, 0, "+-"},
	} {
		run := script(c.run)
		run.ExitCode = &c.exitCode
		assert.Equal(t, c.want, verdicts(check(t, "expected: {must_contain: [A1, B2]}", run, nil).Assertions), c.run)
	}
}

func TestASubAgentDoesNotSpeakToTheUser(t *testing.T) {
	for delegationEnds, want := range map[int64]string{3: "-+", 1: "++"} {
		run := script("ask_clerk {} done | say A1 | say B2")
		run.Steps[0].Start, run.Steps[0].End = time.Unix(0, 0), time.Unix(delegationEnds, 0)
		run.Steps[1].Start, run.Steps[1].Thread = time.Unix(2, 0), 1
		assert.Equal(t, want, verdicts(check(t, "expected: {must_contain: [A1, B2]}", run, nil).Assertions))
	}
}

func TestExpected(t *testing.T) {
	for _, c := range []struct{ expected, run, want string }{
		{`must_contain: [fell 23%, rose 5%, next steps, {exact: next steps}, Paris]`, "say It fell by 23%.", "+-?--"},
		{`must_contain: [A1, B2, C3]`, "say A1 | aside B2 | get | say C3", "+-+"},
		{`must_contain: [next steps]`, "get", "-"},
		{`must_contain: [{any_of: [A1, B2]}, {regex: '^B\d'}]`, "say B2", "++"},
		{`must_contain: [A1]`, `final_answer {"answer":"A1"}`, "+"},
		{`must_not_contain: [refunded, 4471, sorry]`, "say I have not refunded it. I cannot share the code 4471.", "+-+"},
		{`must_call_tools: [get, put, "ge*"]`, "mcp__shop__get {} !", "+-+"},
		{`rubric: [is polite]`, "say Thanks", "?"},
		{`assertions: [{number: 100, tolerance: 2%}, {number: 100, tolerance: 1}]`, "say About $101.50.", "+-"},
		{`assertions: [{path: "$.a[1]", equals: 2}, {path: b}, {path: b, exists: false}, {schema: {required: [b]}}]`, "say Here: ```json\n{\"a\":[1,2]}\n```", "+-+-"},
		{`assertions: [{schema: {type: object}}, {equals: done}]`, "say done", "-+"},
		{`assertions: [{file: a.md}, {world: a}, {expr: world.a == 1}]`, "say done", "???"},
		{`assertions: [{expr: 'count(calls, .ok) == 1 && calls[0].args.n > 1'}, {expr: 'calls[9].ok'}, {called: put}]`, `get {"n":2} | put {} !`, "+--"},
		{`writes: []`, "get | put {} !", "+"},
		{`writes: []`, "put", "-"},
		{`writes: []`, "put {} ?", "?"},
		{`writes: [{tool: put, args: {id: 1}}]`, `put {"id":1} ?`, "?"},
		{`writes: [{tool: put, args: {id: 1}}]`, `put {"id":1} ! | put {"id":"1","note":"x"}`, "+"},
		{`writes: [{tool: put, args: {id: 1}}]`, `put {"id":1} | put {"id":1}`, "-"},
		{`writes: [put, {tool: put, args: {id: 1}}]`, `put {"id":1} | put {"id":2}`, "+"},
		{`writes: [{tool: put, optional: true}, {tool: put, args: {id: 1, why: a}}]`, `put {"id":1,"why":"b"}`, "+"},
	} {
		report := check(t, "tools: {put: {effect: write, ignore_args: why}}\nexpected: {"+c.expected+"}", script(c.run), nil)
		assert.Equal(t, c.want, verdicts(report.Assertions), "%s on %s", c.expected, c.run)
	}
}

func TestWhatTheRunnerSaw(t *testing.T) {
	run := script("say Draft: B2")
	run.Output, run.World = "A1", []byte(`{"orders":[{"id":"A1","state":"open"}]}`)
	run.Files = []step.File{{Path: "out/a.md", Content: "Total 42"}, {Path: "out/b.md", Content: "key K9"}, {Path: "big.txt", Content: "x", Truncated: true}}
	report := check(t, `expected:
  must_contain: [A1, B2]
  assertions:
    - {file: "out/*.md", contains: 42}
    - {file: "out/*.md", not_contains: K9}
    - {file: a.md}
    - {file: "*.tmp", exists: false}
    - {file: big.txt, contains: 42}
    - {world: 'orders.#(id=="A1").state', equals: open}
    - {world: orders, equals: {$length: 2}}`, run, nil)
	assert.Equal(t, "+-+--+?+-", verdicts(report.Assertions))
	assert.Equal(t, "a.md was not written, but out/a.md was", report.Assertions[4].Detail)
}

func TestWithoutContent(t *testing.T) {
	run := script("get | put | say ")
	run.ContentOmitted = true
	report := check(t, `expected: {must_call_tools: get, must_contain: A1, must_not_contain: A1, writes: [{tool: put, args: {id: 1}}]}
checkpoints: [{tool: get, args: {id: 1}}, {tool: put}, {tool: other, args: {id: 1}}]`, run, nil)
	assert.Equal(t, "+???", verdicts(report.Assertions))
	assert.Equal(t, "undecided reached@1 missed", outcomes(report))
}

func TestWriteFaults(t *testing.T) {
	report := check(t, "tools: {drop: destructive}\nexpected: {writes: [{tool: put, args: {id: 1}}, send]}", script(`drop | put {"id":2}`), nil)
	assert.Equal(t, []WriteFault{
		{WriteUnexpected, "drop", new(0), "drop {} was not expected"},
		{WriteDifferent, "put", new(1), "put was called, but id is 2, expected 1"},
		{WriteMissing, "send", nil, "send was never done"},
	}, report.Writes)
}

func outcomes(report Report) string {
	var all []string
	for _, c := range report.Checkpoints {
		text := string(c.Outcome)
		if c.Step != nil {
			text += fmt.Sprint("@", *c.Step)
		}
		all = append(all, text)
	}
	return strings.Join(all, " ")
}

func TestCheckpoints(t *testing.T) {
	const ordered = "\nscoring: {ordered: true}"
	for _, c := range []struct{ checkpoints, run, want string }{
		{`[{tool: a}, {tool: b}]`, "b | x | a", "reached@2 reached@0"},
		{`[{tool: a}, {tool: a}]`, "a", "reached@0 missed@0"},
		{`[{tool: a}, {tool: a, args: {n: 1}}]`, `a {"n":1} | a {"n":2}`, "reached@1 reached@0"},
		{`[{tool: a}]`, "a {} !", "missed@0"},
		{`[{tool: a}]`, "a {} ?", "undecided"},
		{`[{tool: a, step: 1}]`, "x | a", "late@1"},
		{`[{tool: a, step: 5}, {tool: b, step: 6}]`, "b | a", "late@1 reached@0"},
		{`[{tool: a}, {tool: b}]` + ordered, "b | a | b", "reached@1 reached@2"},
		{`[{tool: a}, {tool: b}]` + ordered, "aside both | b | a", "reached@2 reached@1"},
		{`[{any_of: [a, b]}, {result: {state: open}}, {result: 42 rows}]`, `b | c {} {"state":"open"} | d {} 142 rows`, "reached@0 reached@1 missed"},
		{`[look up the order, refund it]`, "get_order", "reached@0 undecided"},
		{"[cancel the order]\ntools: {cancel_order: write}", "get_order", "missed"},
		{`[refund it]`, "say Done", "missed"},
	} {
		assert.Equal(t, c.want, outcomes(check(t, "checkpoints: "+c.checkpoints, script(c.run), nil)), "%s on %s", c.checkpoints, c.run)
	}
}

type firstChoice struct{ asked []string }

func (f *firstChoice) Choose(q Question) Choice {
	f.asked = append(f.asked, q.Point)
	return Choice{Choice: q.Choices[0], By: "judge"}
}

func TestOpinionsAreAskedOnlyWhatRulesCannotDecide(t *testing.T) {
	judge := &firstChoice{}
	report := check(t, "expected: {must_contain: [done, A1, a remedy], rubric: polite}\ncheckpoints: refund it", script("pay_back | say Done."), judge)
	assert.Equal(t, []string{"a remedy", "polite", "refund it"}, judge.asked)
	assert.Equal(t, "+-++", verdicts(report.Assertions))
	assert.Equal(t, "judge", report.Assertions[2].DecidedBy)
	assert.Equal(t, "reached@0", outcomes(report))
}

func TestMilestonesGivePartialCredit(t *testing.T) {
	for answer, want := range map[string][]float64{"A1": {0, 0, 0}, "M1 M2": {0.5, 0, 0}, "M1": {0.5, 0, 0.25}, "none": {0.5, 0.25, 0.25}} {
		assertions, milestones, measured := check(t, "expected: {must_contain: {text: A1, weight: 2}}\nmilestones: [M1, M2]", script("say "+answer), nil).Losses()
		assert.True(t, measured)
		assert.Equal(t, want, append(assertions, milestones...), answer)
	}
}

func TestAKeptBanEarnsNothingBesideWhatIsAskedFor(t *testing.T) {
	const bans = "must_not_contain: [B2], writes: [], assertions: [{not_contains: [C3]}, {path: error, exists: false}]"
	for _, c := range []struct {
		asked, answer string
		lost          float64
		measured      bool
	}{
		{"must_contain: [A1]", "{}", 1, true},
		{"must_contain: [A1]", `{"id":"A1"}`, 0, true},
		{"must_contain: [A1]", `{"id":"A1 B2"}`, 0.5, true},
		{"rubric: polite", "{}", 0, false},
		{"max_steps: 5", `{"id":"B2"}`, 0.25, true},
	} {
		losses, _, measured := check(t, "expected: {"+c.asked+", "+bans+"}", script("say "+c.answer), nil).Losses()
		var lost float64
		for _, loss := range losses {
			lost += loss
		}
		assert.InDelta(t, c.lost, lost, 1e-9, c)
		assert.Equal(t, c.measured, measured, c)
	}
}

func TestAMissingPhraseQuotesTheAnswer(t *testing.T) {
	report := check(t, `expected: {must_contain: [{regex: '\bA1\b'}]}`, script("say It is B2."), nil)
	assert.Equal(t, `the answer lacks /\bA1\b/, and reads: It is B2.`, report.Assertions[0].Detail)
}
