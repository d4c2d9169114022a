//go:build e2e

// Package browser drives the web page in headless Chromium.
package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

// hostile would leave an element of the class "planted" if it were ever taken for markup.
const hostile = `"'><img class=planted src=x onerror=alert(1)></script><b class=planted>退货`

const loopingID = "组/1?#" + hostile

// scoreLoopingRun has the real scorer store a run that has hostile text in every place.
func scoreLoopingRun(t *testing.T, db *store.Store) *scoring.Document {
	t.Helper()
	type object = map[string]any
	messages := []object{{"role": "system", "content": hostile}, {"role": "user", "content": hostile}}
	for i := range 5 {
		id := fmt.Sprint("call_", i)
		messages = append(messages,
			object{"role": "assistant", "reasoning_content": "Once more. " + hostile, "tool_calls": []object{{
				"id": id, "function": object{"name": hostile, "arguments": fmt.Sprintf(`{"order":12345678901234567891,"note":%q}`, hostile)},
			}}},
			object{"role": "tool", "tool_call_id": id, "content": "Error: timeout " + hostile})
	}
	line, err := json.Marshal(object{"id": loopingID, "agent": hostile, "task": hostile, "messages": messages})
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "run.jsonl")
	require.NoError(t, os.WriteFile(file, line, 0o600))
	require.NoError(t, wirescore(t, db, "score", "--store", file).Run())
	doc, err := db.Get(t.Context(), loopingID)
	require.NoError(t, err)
	return doc
}

func TestFromTheListToTheWrongStepOfALoop(t *testing.T) {
	db := storetest.Open(t)
	p := open(t, db)
	p.visit("/")
	p.shows("main", "No runs yet")

	// Runs from other processes arrive without a reload.
	require.NoError(t, db.Save(t.Context(), storetest.Passed("fine", "Hello")))
	wrong := *scoreLoopingRun(t, db).Scorecard.Diagnosis.Step
	p.has(2, "tbody tr")
	p.shows("main", "2 runs")
	p.do(chromedp.KeyEvent("/"), chromedp.KeyEvent("退货 timeout"))
	p.has(1, "tbody tr")
	p.shows("tbody", hostile)
	p.has(0, ".planted")

	p.click("tbody a.title")
	p.shows(`.step[aria-selected="true"]`, "Wrong turn")
	p.has(5, ".step.in-loop")
	p.expect("location.search", fmt.Sprint("?step=", wrong))
	p.shows("#details", "Error: timeout "+hostile)
	p.shows("#details", `"order": 12345678901234567891`)
	p.do(chromedp.KeyEvent("k"))
	p.shows("#details", "Once more. "+hostile)
	p.do(chromedp.Reload())
	p.has(1, fmt.Sprintf(`#step-%d[aria-selected="true"]`, wrong-1))
	for tab, text := range []string{"Reasoning", "Failure episodes", loopingID} {
		p.click(fmt.Sprintf(".pane .tabs button:nth-child(%d)", tab+1))
		p.shows("#details", text)
		p.has(0, ".planted")
	}
	p.click("#wrong-turn")
	p.shows(`.step[aria-selected="true"]`, "Wrong turn")

	p.click("button.pin")
	p.has(1, `button.pin[aria-pressed="true"]`)
	p.visit("/failures?pinned=true")
	p.has(1, "tbody tr")
	p.shows(".causes", "Loop")
}

func TestReview(t *testing.T) {
	db := storetest.Open(t)
	scoreLoopingRun(t, db)
	require.NoError(t, db.Enqueue(t.Context(),
		store.Review{Run: loopingID, Key: "first", Question: hostile, Reason: store.ReviewDisagreement, Verdicts: []store.Verdict{
			{Judge: hostile, Held: new(true), Reasoning: hostile}, {Judge: "second", Held: new(false), Reasoning: "It gave up."},
		}},
		store.Review{
			Run: loopingID, Key: "second", Question: "How did it end?", Reason: store.ReviewSample, Choices: []string{"reported", "ignored"},
			Brief: json.RawMessage(fmt.Sprintf(`{"evidence":%q}`, "Seen: "+hostile)),
		}))
	p := open(t, db)
	p.visit("/reviews")
	p.shows(".question", hostile)
	p.shows("article", "It gave up.")
	p.has(0, ".planted")

	p.click(`input[value="no"]`)
	p.click(`input[name="ambiguous"]`)
	p.do(chromedp.SendKeys(chromedp.CSS(`select[name="cause"]`), "Wrong t"), chromedp.SendKeys(chromedp.CSS("textarea"), hostile))
	p.click(`button[type="submit"]`)
	p.shows("article", "Seen: "+hostile)
	p.click(`input[value="ignored"]`)
	p.click(`button[type="submit"]`)
	p.shows("main", "Nothing waits for review")

	decided, err := db.Reviews(t.Context(), store.ReviewFilter{Decided: true})
	require.NoError(t, err)
	require.Len(t, decided, 2)
	assert.Equal(t, "ignored", decided[0].Decision.Choice)
	got := decided[1].Decision
	assert.Equal(t, &store.Decision{Held: new(false), Cause: scoring.CauseWrongTool, Ambiguous: true, Note: hostile, At: got.At, By: got.By}, got)
	p.visit("/reviews?decided=true&item=1")
	p.shows("textarea", hostile)
	p.has(0, ".planted")
}

func TestFromEvaluationsToAComparisonAndAReport(t *testing.T) {
	db := storetest.Open(t)
	storetest.Evaluate(t, db, "good", 16, 0)
	storetest.Evaluate(t, db, hostile, 16, 12)
	p := open(t, db)
	p.visit("/evaluations")
	p.click("tbody tr:nth-child(1) input")
	p.click("tbody tr:nth-child(2) input")
	p.click("button.primary")
	p.shows(".callout", "B is worse")
	p.shows("main", "Tasks that flipped")
	p.has(0, ".planted")

	p.click(".callout a:last-child")
	p.shows("h1", hostile)
	p.shows(".tile", "Success25%")
	p.has(10, "button.pin")
	p.click("button.more")
	p.has(12, "button.pin")
	p.has(0, ".planted")
}

func TestLongRunBehindATokenByKeyboard(t *testing.T) {
	t.Setenv("WIRESCORE_TOKEN", "secret")
	p := open(t, storetest.Open(t, storetest.Looping("long", "", 1000)))
	p.url = strings.Replace(p.url, "//", "//anyone:secret@", 1)
	p.visit("/runs")
	p.do(chromedp.KeyEvent("j"), chromedp.KeyEvent(kb.Enter))
	p.has(2001, ".step")
	p.shows("#details", "step 1999")
	p.expect(`document.querySelector("#step-1999").getBoundingClientRect().bottom <= innerHeight`, "true")
	p.do(chromedp.KeyEvent("p"))
	p.shows("#details", "step 1997")
	p.do(chromedp.Focus(chromedp.CSS(`[role="listbox"]`)), chromedp.KeyEvent(kb.Home), chromedp.KeyEvent(kb.ArrowDown))
	p.has(1, `#step-1[aria-selected="true"]`)
	p.visit("/runs/missing")
	p.shows("main", "not found")
}
