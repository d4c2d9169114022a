package foreign

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/step"
)

// readToolCall leaves the arguments nil when the span does not carry them.
func readToolCall(span ptrace.Span, a attributes) (call step.Tool, failed bool) {
	call = step.Tool{
		Name:   cmp.Or(a.text("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name"), toolNameIn(span.Name())),
		CallID: a.text("gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"),
		Via:    step.ViaSpan,
	}
	arguments := a.text("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "tool_arguments", "ai.toolCall.args",
		"ai.toolCall.input", "gen_ai.tool.input", "traceloop.entity.input", "input.value")
	result := a.text("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "tool_response", "ai.toolCall.result",
		"ai.toolCall.output", "gen_ai.tool.output", "traceloop.entity.output", "output.value")
	for _, event := range span.Events().All() {
		switch fields := (attributes{event.Attributes()}); event.Name() {
		case "gen_ai.tool.message":
			arguments = cmp.Or(arguments, fields.text("content"))
		case "gen_ai.choice":
			result = cmp.Or(result, fields.text("message"))
		}
	}
	if arguments != "" {
		call.Arguments = unwrapArguments(arguments, a.text("tool.parameters"))
	}
	call.Result = result
	if value, ok := structured(result); ok {
		call.Result, failed = resultText(value, maxNesting)
	}
	return call, failed || a.text("gen_ai.tool.status", "tool.status") == "error"
}

func toolNameIn(spanName string) string {
	for _, prefix := range []string{"execute_tool ", "tools/call ", "Tool: "} {
		spanName = strings.TrimPrefix(spanName, prefix)
	}
	return strings.TrimSuffix(spanName, ".tool")
}

// unwrapArguments takes a tool's arguments out of a record of the Python call that ran it.
func unwrapArguments(text, parameters string) json.RawMessage {
	value, _ := structured(text)
	fields := object(value.Map())
	switch {
	case fields["input_str"].Exists():
		return step.Arguments(fields.text("inputs", "input_str"))
	case fields["args"].IsArray() && fields["kwargs"].IsObject():
		if named, ok := nameArguments(fields["args"].Array(), fields["kwargs"], gjson.Parse(parameters)); ok {
			return step.Arguments(named)
		}
	}
	return step.Arguments(text)
}

// nameArguments gives positional arguments the names of the tool's parameters, in order.
func nameArguments(positional []gjson.Result, keywords, parameters gjson.Result) (string, bool) {
	if len(positional) == 1 && positional[0].IsObject() && len(keywords.Map()) == 0 {
		return positional[0].Raw, true
	}
	if properties := parameters.Get("properties"); properties.IsObject() {
		parameters = properties
	}
	var members []string
	for name := range parameters.ForEach {
		if len(members) < len(positional) && name.Type == gjson.String {
			members = append(members, name.Raw+":"+positional[len(members)].Raw)
		}
	}
	allNamed := len(members) == len(positional)
	for name, value := range keywords.ForEach {
		members = append(members, name.Raw+":"+value.Raw)
	}
	return "{" + strings.Join(members, ",") + "}", allNamed
}

// summarisesTools recognises the span in which ADK repeats a batch of parallel calls.
func summarisesTools(name string) bool { return strings.HasPrefix(name, "(merged") }
