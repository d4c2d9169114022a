//go:build e2e

package frameworks_test

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/e2e/internal/scripted"
)

const answer = "Order A1 arrives on Friday."

var (
	getOrder    = scripted.Call{Tool: "get_order", Arguments: `{"order_id":"A1"}`}
	trackParcel = scripted.Call{Tool: "track_parcel", Arguments: `{"parcel":"P7"}`}
	getWeather  = scripted.Call{Tool: "get_weather", Arguments: `{"city":"Leeds"}`}

	rateLimited = scripted.Turn{RateLimited: true}
	says        = scripted.Turn{Text: answer}
)

func calls(calls ...scripted.Call) scripted.Turn { return scripted.Turn{Calls: calls} }

func call(tool, arguments string) scripted.Turn {
	return calls(scripted.Call{Tool: tool, Arguments: arguments})
}

func finalAnswer(tool string) scripted.Turn { return call(tool, fmt.Sprintf(`{"answer":%q}`, answer)) }

// story is what the model does, and how wirescore should tell it.
type story struct {
	script  []scripted.Turn
	steps   []string
	verdict string
	// outages is how often the agent's own tool raises before it works.
	outages int
}

// endingIn has the model hand its answer to a tool, as some frameworks require.
func (s story) endingIn(tool string) story {
	s.script = append(slices.Clone(s.script[:len(s.script)-1]), finalAnswer(tool))
	s.steps = append(slices.Clone(s.steps), tool+" via model")
	return s
}

var (
	// ownTool meets a 429, then a tool inside the agent that raises once.
	ownTool = story{
		outages: 1,
		script:  []scripted.Turn{rateLimited, calls(getOrder), {Text: "Once more.", Calls: []scripted.Call{getOrder}}, says},
		steps: []string{
			"model error 429 new-turn",
			"model retry", "get_order via model error",
			"model", "get_order via model",
			"model",
		},
		verdict: "passed, model recovered, tool recovered",
	}

	// allTools goes on to call MCP over HTTP and over stdio at once. The first of them fails once.
	allTools = story{
		outages: 1,
		script:  slices.Concat(ownTool.script[:3], []scripted.Turn{calls(trackParcel, getWeather), calls(trackParcel), says}),
		steps: slices.Concat(ownTool.steps, []string{
			"get_weather via mcp pipe", "track_parcel via mcp tcp error",
			"model", "track_parcel via mcp tcp",
			"model",
		}),
		verdict: "passed, model recovered, tool recovered, tool recovered",
	}
)

// inText is allTools for an agent whose model writes each action out, one at a time.
func inText(write func(scripted.Call) string, last string, lastSteps ...string) story {
	s := story{outages: 1, verdict: allTools.verdict, script: []scripted.Turn{rateLimited}}
	for _, action := range []scripted.Call{getOrder, getOrder, trackParcel, trackParcel, getWeather} {
		s.script = append(s.script, scripted.Turn{Text: write(action)})
	}
	s.script = append(s.script, scripted.Turn{Text: last})
	s.steps = append([]string{
		"model error 429 new-turn",
		"model retry", "get_order via text error",
		"model", "get_order via text",
		"model", "track_parcel via mcp tcp error",
		"model", "track_parcel via mcp tcp",
		"model", "get_weather via mcp pipe",
		"model",
	}, lastSteps...)
	return s
}

var (
	react = inText(func(c scripted.Call) string {
		return fmt.Sprintf("Thought: I need a tool.\nAction: %s\nAction Input: %s", c.Tool, c.Arguments)
	}, "Thought: I can answer now.\nAnswer: "+answer)

	code = inText(func(c scripted.Call) string {
		var arguments string
		for name, value := range gjson.Parse(c.Arguments).Map() {
			arguments = name + "=" + value.Raw
		}
		return fmt.Sprintf("Thought: I need a tool.\n<code>\nprint(%s(%s))\n", c.Tool, arguments)
	}, fmt.Sprintf("<code>\nfinal_answer(%q)\n", answer), "final_answer via text")
)

// handoff passes the conversation to an agent with another prompt and other tools.
func handoff(tool, arguments string) story {
	return story{
		outages: 1,
		script:  []scripted.Turn{call(tool, arguments), calls(getOrder), calls(getOrder), says},
		steps: []string{
			"model new-turn", tool + " via model",
			"model changed:system_prompt changed:tools", "get_order via model error",
			"model", "get_order via model",
			"model",
		},
		verdict: "passed, tool recovered",
	}
}

// delegation has a tool run a second agent, whose conversation is a thread of its own.
func delegation(tool, arguments string) story {
	return story{
		outages: 1,
		script:  []scripted.Turn{call(tool, arguments), calls(getOrder), calls(getOrder), {Text: "It has shipped."}, says},
		steps: []string{
			"model new-turn", tool + " via model",
			"model new-turn thread:1", "get_order via model error thread:1",
			"model thread:1", "get_order via model thread:1",
			"model thread:1",
			"model",
		},
		verdict: "passed, tool recovered",
	}
}

func smolagentsDelegation() story {
	s := delegation("ask_clerk", `{"task":"Find order A1."}`)
	s.script[3] = call("final_answer", `{"answer":"It has shipped."}`)
	s.steps = slices.Insert(s.steps, len(s.steps)-1, "final_answer via model thread:1")
	return s.endingIn("final_answer")
}

var (
	// askedThrice is no loop, since the user asks for each repeat.
	askedThrice = story{
		script:  slices.Repeat([]scripted.Turn{calls(getOrder), says}, 3),
		steps:   slices.Repeat([]string{"model new-turn", "get_order via model", "model"}, 3),
		verdict: "passed",
	}

	// summarised has the framework replace the history by a summary, which it asks the model for.
	summarised = story{
		outages: 1,
		script:  []scripted.Turn{calls(getOrder), calls(getOrder), {Text: "The customer asks about order A1."}, says},
		steps: []string{
			"model new-turn", "get_order via model error",
			"model", "get_order via model",
			"model new-turn thread:1",
			"model changed:compacted",
		},
		verdict: "passed, tool recovered",
	}

	// threadLost makes the SDK send the whole history, after turns that sent only what was new.
	threadLost = story{
		outages: 1,
		script:  []scripted.Turn{calls(getOrder), calls(getOrder), {ThreadLost: true}, says},
		steps: []string{
			"model new-turn", "get_order via model error",
			"model", "get_order via model",
			"model error 404",
			"model",
		},
		verdict: "passed, tool recovered, model recovered",
	}
)
