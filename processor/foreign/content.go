package foreign

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// maxLabelBytes is the longest text that passes as a label under a name that no list here knows.
const maxLabelBytes = 128

// contentNames hold prompts, results or credentials, as does every name beneath them.
var contentNames = []string{
	"gen_ai.input", "gen_ai.output.messages", "gen_ai.system_instructions", "gen_ai.prompt", "gen_ai.completion", "gen_ai.event.content",
	"gen_ai.tool.call.arguments", "gen_ai.tool.call.result", "gen_ai.tool.definitions", "gen_ai.tool.input", "gen_ai.tool.output",
	"gen_ai.retrieval", "gen_ai.task.input", "gen_ai.task.output",
	"input", "output", "metadata", "retrieval", "reranker", "embedding.embeddings", "tool.parameters",
	"llm.input_messages", "llm.output_messages", "llm.prompts", "llm.completions", "llm.choices", "llm.prompt_template", "llm.function_call",
	"llm.tools", "llm.invocation_parameters", "llm.request.functions", "llm.headers",
	"traceloop.entity.input", "traceloop.entity.output", "traceloop.prompt",
	"gcp.vertex.agent.llm_request", "gcp.vertex.agent.llm_response", "gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.tool_response", "gcp.vertex.agent.data",
	"ai.prompt", "ai.response.text", "ai.response.object", "ai.response.reasoning", "ai.response.toolCalls", "ai.request.headers", "ai.value", "ai.values",
	"ai.toolCall.args", "ai.toolCall.input", "ai.toolCall.result", "ai.toolCall.output",
	"pydantic_ai.all_messages", "all_messages_events", "events", "final_result", "model_request_parameters", "tool_arguments", "tool_response",
	"logfire.msg", "request_data", "response_data", "system_prompt", "smolagents.task", "crew_inputs", "crew_tasks", "error.message",
}

// StripContent removes prompts, results and error messages from a GenAI span.
func StripContent(span ptrace.Span) {
	span.Attributes().RemoveIf(isContent)
	span.Status().SetMessage("")
	for _, event := range span.Events().All() {
		event.Attributes().RemoveIf(func(key string, value pcommon.Value) bool {
			return key != "exception.type" && !isNumber(value)
		})
	}
}

func isContent(key string, value pcommon.Value) bool {
	if isNumber(value) {
		return false
	}
	for _, name := range contentNames {
		if rest, ok := strings.CutPrefix(key, name); ok && (rest == "" || rest[0] == '.') {
			return true
		}
	}
	return len(value.AsString()) > maxLabelBytes
}

func isNumber(value pcommon.Value) bool {
	kind := value.Type()
	return kind == pcommon.ValueTypeInt || kind == pcommon.ValueTypeDouble || kind == pcommon.ValueTypeBool
}
