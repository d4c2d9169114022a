package stitch_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/step"
)

const (
	reactPrompt = "Use this format:\nAction: a tool\nAction Input: its input\nObservation: its result"
	codePrompt  = "Write code, read the Observation, end with final_answer(x).\ndef weather(city: string, days: integer) -> string:\ndef clock():"
	action      = "Thought: I need it.\nAction: weather\nAction Input: {\"city\": \"Oslo\"}"
)

func TestEachFrameworksWayOfReportingAnAction(t *testing.T) {
	prompt, task, answer := system(reactPrompt), user("Weather?"), says("Final Answer: sunny")
	failed, sunny := "\nObservation: Error: offline", "\nObservation: sunny"
	for name, play := range map[string]func(*rig){
		"as a user message": func(r *rig) {
			r.converse(prompt, task, says(action), user(failed), says(action), user(sunny), answer)
		},
		"appended to the reply": func(r *rig) {
			r.chat(prompt, task, says(action))
			r.chat(prompt, task, says(action+failed), says(action))
			r.chat(prompt, task, says(action+failed), says(action+sunny), answer)
		},
		"in one growing message": func(r *rig) {
			pad := reactPrompt + "\nQuestion: Weather?\nThought:"
			for _, observation := range []string{failed, sunny} {
				r.chat(user(pad), says(action))
				pad += action + observation + "\nThought: "
			}
			r.chat(user(pad), answer)
		},
		"with native calls turned into text": func(r *rig) {
			task := user("New task:\nWeather?")
			more := user("New task:\nWeather?\nError:\nIt is offline\nNow let's retry: take care")
			r.chat(prompt, task, calls("call_first1", "weather", `{"city":"Oslo"}`))
			r.chat(prompt, more, calls("call_second", "weather", `{"city":"Oslo"}`))
			r.chat(prompt, more, says("Calling tools:\n[{'id': 'call_second'}]"), user("Observation:\nsunny"), answer)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, stitch.Config{})
			play(r)
			steps := r.expect("llm weather! llm weather llm")[0].Steps
			assert.JSONEq(t, `{"city":"Oslo"}`, string(steps[3].Arguments))
			assert.Equal(t, "sunny", steps[3].Result)
			assert.False(t, steps[2].NewTurn || steps[4].NewTurn, "an observation is no user turn")
		})
	}
}

func TestActions(t *testing.T) {
	for _, c := range []struct{ prompt, reply, name, arguments string }{
		{reactPrompt, "Action: weather\nAction Input: {'city': 'Zürich', 'now': True, 'tags': [None,],}", "weather", `{"city":"Zürich","now":true,"tags":[null]}`},
		{reactPrompt, "**Action:** `search`\n**Action Input:** tea prices\nObservation: imagined", "search", `"tea prices"`},
		{reactPrompt, "Action: weather\nAction Input: ```json\n{\"a\": \"\\ud83d\\ude00\"}\n```", "weather", `{"a":"😀"}`},
		{reactPrompt, "Action:\n```\n{\"action\": \"weather\", \"action_input\": {\"a\": 1}}\n```", "weather", `{"a":1}`},
		{reactPrompt, "Action:\n{\"name\": \"weather\", \"arguments\": {\"a\": 1}}", "weather", `{"a":1}`},
		{reactPrompt, `{"action": "Final Answer", "action_input": "sunny"}`, "", ""},
		{reactPrompt, "Action: None\nAction Input: None", "", ""},
		{codePrompt, "<code>\nprint(weather('Oslo', days=2))\n", "weather", `{"city":"Oslo","days":2}`},
		{codePrompt, "```py\nweather(city=home)\n```", "python_interpreter", `{"code":"weather(city=home)"}`},
		{codePrompt, "<code>clock(); clock()</code>", "python_interpreter", `{"code":"clock(); clock()"}`},
		{codePrompt, `<code>final_answer("""It's sunny""")`, "final_answer", `{"answer":"It's sunny"}`},
		{"You teach Python.", "```python\nprint(1)\n```", "", ""},
		{"You explain agents.", action, "", ""},
	} {
		t.Run(c.reply, func(t *testing.T) {
			r := newRig(t, stitch.Config{})
			r.chat(system(c.prompt), user("Go"), says(c.reply))
			steps := r.runs()[0].Steps
			if c.name == "" {
				assert.Len(t, steps, 1)
				return
			}
			require.Len(t, steps, 2)
			assert.Equal(t, c.name, steps[1].Name)
			assert.Equal(t, step.ViaText, steps[1].Via)
			assert.Equal(t, c.name == "final_answer", steps[1].Status == step.StatusOK)
			assert.JSONEq(t, c.arguments, string(steps[1].Arguments))
		})
	}
}

func FuzzActions(f *testing.F) {
	for _, seed := range []string{action, "<code>weather('a\\x41', [1, {'b': None}])", "Action: a\nAction Input: {" + strings.Repeat("[", 99)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		r := newRig(t, stitch.Config{})
		r.converse(system(reactPrompt+codePrompt), user("Go"), says(reply), user("Observation: "+reply), says(reply))
		runs := r.runs()
		require.Len(t, runs, 1)
		for _, s := range runs[0].Steps {
			assert.True(t, s.Kind == step.KindLLM || json.Valid(s.Arguments))
		}
	})
}
