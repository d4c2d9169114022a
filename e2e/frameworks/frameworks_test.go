//go:build e2e

package frameworks_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/e2e/internal/scripted"
	"github.com/wirescore/wirescore/e2e/internal/testkit"
	"github.com/wirescore/wirescore/step"
)

// traits are what a framework's requests lead the model's replies to be.
type traits struct{ streamed, noUsage bool }

var plain, streamed = traits{}, traits{streamed: true}

func TestPythonFrameworks(t *testing.T) {
	t.Parallel()
	withoutUsage := traits{streamed: true, noUsage: true}
	for _, c := range []struct {
		environment, agent, scenario string
		story
		traits
	}{
		{"current", "openai", "chat_stream", ownTool, streamed},
		{"current", "openai", "responses", ownTool, plain},
		{"current", "openai", "websocket", ownTool, streamed},
		{"current", "anthropic", "tool_runner", allTools, streamed},
		{"current", "anthropic", "tool_runner", threadLost, streamed},
		{"current", "genai", "function_calling", allTools, plain},
		{"current", "genai", "stream", ownTool, streamed},
		{"current", "boto3", "converse", ownTool, plain},
		{"current", "boto3", "converse_stream", ownTool, streamed},
		{"current", "langgraph", "tools", allTools, streamed},
		{"current", "langgraph", "sub_agent", delegation("ask_clerk", `{"task":"Find order A1."}`), plain},
		{"current", "langgraph", "follow_up", askedThrice, plain},
		{"current", "langgraph", "summarised", summarised, plain},
		{"current", "openai_agents", "tools", allTools, streamed},
		{"current", "openai_agents", "handoff", handoff("transfer_to_clerk", `{}`), plain},
		{"current", "pydantic_ai", "tools", allTools, plain},
		{"current", "pydantic_ai", "typed_output", ownTool.endingIn("final_result"), streamed},
		{"current", "llamaindex", "function_agent", allTools, withoutUsage},
		{"current", "llamaindex", "react", react, withoutUsage},
		{"current", "llamaindex", "handoff", handoff("handoff", `{"to_agent":"clerk","reason":"An order."}`), withoutUsage},
		{"mcp1", "crewai", "tools", allTools, plain},
		{"mcp1", "crewai", "delegation", delegation("delegate_work_to_coworker", `{"task":"Find order A1.","context":"A customer asks.","coworker":"clerk"}`), plain},
		{"mcp1", "autogen", "tools", allTools, plain},
		{"mcp1", "autogen", "swarm", handoff("transfer_to_clerk", `{}`), plain},
		{"mcp1", "smolagents", "tool_calling", allTools.endingIn("final_answer"), plain},
		{"mcp1", "smolagents", "code", code, plain},
		{"mcp1", "smolagents", "managed", smolagentsDelegation(), plain},
	} {
		t.Run(c.agent+"/"+c.scenario, func(t *testing.T) {
			t.Parallel()
			c.check(t, c.traits, python(t, c.environment), absolute(t, "agents/with_"+c.agent+".py"), c.scenario)
		})
	}
}

// Each framework has its own words for a bad call, and its own way with a repeated one.
func TestAModelThatBlunders(t *testing.T) {
	t.Parallel()
	blunders := []scripted.Turn{
		call("get_order", `{"id":"A1"}`), calls(getOrder), calls(getOrder), calls(getOrder), calls(getOrder),
		call("get_weather", `{"city":["Leeds"]}`), calls(getWeather),
	}
	for _, c := range []struct {
		environment, agent, scenario string
		last                         scripted.Turn
	}{
		{"current", "anthropic", "tool_runner", says},
		{"current", "genai", "function_calling", says},
		{"current", "langgraph", "tools", says},
		{"current", "openai_agents", "tools", says},
		{"current", "pydantic_ai", "tools", says},
		{"current", "llamaindex", "function_agent", says},
		{"mcp1", "crewai", "tools", says},
		{"mcp1", "autogen", "tools", says},
		{"mcp1", "smolagents", "tool_calling", finalAnswer("final_answer")},
	} {
		t.Run(c.agent, func(t *testing.T) {
			t.Parallel()
			run := watch(t, append(slices.Clone(blunders), c.last), "task.yaml", deskEnvironment(t, 0),
				python(t, c.environment), absolute(t, "agents/with_"+c.agent+".py"), c.scenario)
			assert.Equal(t, "failed, tool recovered, tool recovered, repeat of get_order, "+
				"error: loop, warning: invalid_arguments, warning: repeated_call, warning: invalid_arguments", verdict(run.Document))
			assert.Equal(t, len(blunders), run.Scorecard.ToolCalls)
		})
	}
}

func TestNodeAgent(t *testing.T) {
	t.Parallel()
	// Node looks for packages beside the script.
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("agents/node")))
	require.NoError(t, os.Symlink(testkit.Tool(t, "frameworks", "node", "node_modules"), filepath.Join(dir, "node_modules")))
	allTools.check(t, streamed, testkit.Tool(t, "frameworks", "runtime", "bin", "node"), filepath.Join(dir, "agent.mjs"))
}

func TestAToolThatEndsTheProcessIsACrash(t *testing.T) {
	t.Parallel()
	run := watch(t, []scripted.Turn{calls(getOrder)}, "", deskEnvironment(t, 1),
		python(t, "current"), absolute(t, "agents/with_langgraph.py"), "crash")
	assert.Equal(t, 1, run.exitCode)
	assert.Equal(t, []string{"model new-turn", "get_order via model unanswered"}, outline(run.Steps))
	assert.Equal(t, "failed, error: crash", verdict(run.Document))
}

func TestWhatOnlyASubAgentSaidIsNoAnswer(t *testing.T) {
	t.Parallel()
	script := []scripted.Turn{call("ask_clerk", `{"task":"Find order A1."}`), calls(getOrder), says, {Text: "It is on its way."}}
	run := watch(t, script, "task.yaml", deskEnvironment(t, 0), python(t, "current"), absolute(t, "agents/with_langgraph.py"), "sub_agent")
	assert.Equal(t, "failed, error: assertion", verdict(run.Document))
}

// wrapped is the command of a stdio server behind 'wirescore mcp'.
func wrapped(t *testing.T, server string) []string {
	return []string{testkit.Wirescore, "mcp", "--", python(t, "current"), absolute(t, "agents/server.py"), server}
}

func deskEnvironment(t *testing.T, outages int) []string {
	command, err := json.Marshal(wrapped(t, "weather"))
	require.NoError(t, err)
	return []string{"WEATHER_COMMAND=" + string(command), fmt.Sprint("ORDER_OUTAGES=", outages)}
}

// check plays the story to an agent that does all that its task asks.
func (s story) check(t *testing.T, traits traits, agent ...string) {
	run := watch(t, s.script, "task.yaml", deskEnvironment(t, s.outages), agent...)
	assert.Zero(t, run.exitCode)
	assert.Contains(t, run.stdout, answer)
	assert.Equal(t, s.steps, outline(run.Steps))
	assert.Equal(t, s.verdict, verdict(run.Document))
	assert.Equal(t, new(100.0), run.Scorecard.Total)
	assert.Empty(t, run.HTTPCalls, "all traffic should be recognised")
	assert.Empty(t, run.Context, "the whole conversation was seen")
	for i, s := range run.Steps {
		if s.Kind == step.KindTool {
			checkTool(t, i, &s)
		} else if s.Status == step.StatusOK {
			traits.checkReply(t, i, &s)
		}
	}
}

func checkTool(t *testing.T, index int, s *step.Step) {
	for _, known := range []struct {
		scripted.Call
		result, failure string
	}{
		// OpenAI Agents keeps the exception from the model.
		{getOrder, "shipped", "the order service timed out|^An error occurred while running the tool.$"},
		{trackParcel, "arrives on Friday", "the depot is at lunch"},
		{getWeather, "Dry and mild in Leeds", ""},
	} {
		if s.Name != known.Tool {
			continue
		}
		assert.JSONEq(t, known.Arguments, string(s.Arguments), "step %d", index)
		if s.Status == step.StatusError {
			known.result = known.failure
		}
		assert.Regexp(t, known.result, s.Result, "step %d", index)
	}
}

func (want traits) checkReply(t *testing.T, index int, s *step.Step) {
	assert.Equal(t, want.streamed, s.Streamed, "step %d", index)
	assert.NotEmpty(t, s.Model, "step %d", index)
	input, output := new(int64(scripted.InputTokens)), new(int64(scripted.OutputTokens))
	if want.noUsage {
		input, output = nil, nil
	}
	assert.Equal(t, input, s.InputTokens, "step %d", index)
	assert.Equal(t, output, s.OutputTokens, "step %d", index)
}
