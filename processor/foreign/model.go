package foreign

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/step"
)

const (
	adkRequest  = "gcp.vertex.agent.llm_request"
	adkResponse = "gcp.vertex.agent.llm_response"
)

func readModelCall(span ptrace.Span, a attributes) step.LLM {
	call := step.LLM{
		Operation:     "chat",
		Provider:      a.text("gen_ai.provider.name", "llm.provider", "gen_ai.system", "llm.system"),
		Host:          a.text("server.address"),
		ResponseModel: a.text("gen_ai.response.model", "llm.model_name"),
		ResponseID:    a.text("gen_ai.response.id", "ai.response.id"),
		Streamed:      strings.EqualFold(a.text("gen_ai.request.stream", "llm.is_streaming", "gen_ai.is_streaming"), "true"),
		FinishReason:  a.text("gen_ai.completion.0.finish_reason", "llm.finish_reason"),
		Usage:         readUsage(a),
	}
	call.Model = cmp.Or(a.text("gen_ai.request.model", "ai.model.id"), gjson.Get(a.text("llm.invocation_parameters"), "model").Str, call.ResponseModel)
	call.FinishReason = cmp.Or(call.FinishReason, gjson.Get(a.text("gen_ai.response.finish_reasons"), "0").Str)
	for _, m := range outputMessages(span, a) {
		call.Text = joinLines(call.Text, m.Text)
		call.Reasoning = joinLines(call.Reasoning, m.Reasoning)
		call.ToolCalls = append(call.ToolCalls, m.ToolCalls...)
	}
	return call
}

func readUsage(a attributes) step.Usage {
	return step.Usage{
		InputTokens:  a.count("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt", "ai.usage.promptTokens", "ai.usage.inputTokens"),
		OutputTokens: a.count("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion", "ai.usage.completionTokens", "ai.usage.outputTokens"),
		CachedTokens: a.count("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens", "llm.token_count.prompt_details.cache_read"),
		CacheWriteTokens: a.count("gen_ai.usage.cache_creation.input_tokens", "gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_creation_input_tokens",
			"gen_ai.usage.cache_write_input_tokens", "llm.token_count.prompt_details.cache_write"),
		ReasoningTokens: a.count("gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens", "llm.usage.reasoning_tokens", "llm.token_count.completion_details.reasoning"),
	}
}

func (a attributes) count(keys ...string) *int64 {
	n, err := strconv.ParseInt(a.text(keys...), 10, 64)
	if err != nil || n < 0 {
		return nil
	}
	return &n
}

func inputMessages(span ptrace.Span, a attributes) []step.Message {
	messages := parseMessages(detail(span, "gen_ai.input.messages", "ai.prompt.messages"), step.RoleUser)
	if messages == nil {
		messages = indexedMessages(a, step.RoleUser, "llm.input_messages.", "gen_ai.prompt.", "llm.prompts.")
	}
	// The SDK's limit on attributes cuts flattened lists short; the raw request is whole.
	if messages == nil || span.DroppedAttributesCount() > 0 {
		if raw := parseMessages(detail(span, adkRequest, "gen_ai.prompt", "input.value"), step.RoleUser); len(raw) > len(messages) {
			messages = raw
		}
	}
	if messages == nil {
		messages = eventMessages(span, a, false)
	}
	if slices.ContainsFunc(messages, func(m step.Message) bool { return m.Role == step.RoleSystem }) {
		return messages
	}
	system := cmp.Or(detail(span, "gen_ai.system_instructions"), gjson.Get(a.text(adkRequest), "config.system_instruction").Str)
	return append(parseMessages(system, step.RoleSystem), messages...)
}

func outputMessages(span ptrace.Span, a attributes) []step.Message {
	if messages := parseMessages(detail(span, "gen_ai.output.messages"), step.RoleAssistant); messages != nil {
		return messages
	}
	if messages := indexedMessages(a, step.RoleAssistant, "llm.output_messages.", "gen_ai.completion.", "llm.completions."); messages != nil {
		return messages
	}
	if messages := parseMessages(detail(span, adkResponse, "gen_ai.completion", "output.value"), step.RoleAssistant); messages != nil {
		return messages
	}
	m := step.Message{Role: step.RoleAssistant, Text: a.text("ai.response.text", "ai.response.object")}
	for _, call := range gjson.Parse(a.text("ai.response.toolCalls")).Array() {
		m.ToolCalls = append(m.ToolCalls, readCall(call.Map()))
	}
	return appendMessage(eventMessages(span, a, true), m)
}

// detail reads content from a span or, where libraries also put it, from its events.
func detail(span ptrace.Span, keys ...string) string {
	text := attributes{span.Attributes()}.text(keys...)
	for i := 0; text == "" && i < span.Events().Len(); i++ {
		text = attributes{span.Events().At(i).Attributes()}.text(keys...)
	}
	return text
}

// eventMessages reads the conventions' earlier form, an event a message.
func eventMessages(span ptrace.Span, a attributes, output bool) []step.Message {
	var messages []step.Message
	add := func(name string, body gjson.Result) {
		role := readRole(strings.TrimSuffix(strings.TrimPrefix(name, "gen_ai."), ".message"))
		if output && name == "gen_ai.choice" {
			m := step.Message{Role: step.RoleAssistant}
			if message := body.Get("message"); message.IsObject() {
				m = readMessage(message.Map(), m.Role)
			} else {
				addText(&m, cmp.Or(message.Str, body.Get("content").Str), maxNesting)
			}
			messages = appendMessage(messages, m)
		} else if !output && role != "" {
			messages = appendMessage(messages, readMessage(body.Map(), role))
		}
	}
	for _, event := range span.Events().All() {
		fields := attributes{event.Attributes()}
		body, ok := structured(fields.text("gen_ai.event.content"))
		if !ok {
			encoded, _ := json.Marshal(fields.AsRaw()) // what cannot be encoded is no message
			body = gjson.ParseBytes(encoded)
		}
		add(event.Name(), body)
	}
	for _, event := range gjson.Parse(a.text("events")).Array() {
		add(event.Get(`event\.name`).Str, event)
	}
	return messages
}

func toolDefinitions(a attributes) []step.ToolDefinition {
	var tools []step.ToolDefinition
	add := func(value gjson.Result) {
		if function := value.Get("function"); function.IsObject() {
			value = function
		}
		fields := object(value.Map())
		tool := step.ToolDefinition{Name: fields.text("name"), Description: fields.text("description")}
		if schema := fields.get("parameters", "input_schema", "inputSchema", "parameters_json_schema"); schema.IsObject() && gjson.Valid(schema.Raw) {
			tool.InputSchema = json.RawMessage(schema.Raw)
		}
		tools = append(tools, tool)
	}
	for _, tool := range gjson.Parse(a.text("gen_ai.tool.definitions")).Array() {
		add(tool)
	}
	for _, tool := range a.items("llm.tools.") {
		add(gjson.Parse(tool["tool.json_schema"]))
	}
	for _, function := range a.items("llm.request.functions.") {
		tool := step.ToolDefinition{Name: function["name"], Description: function["description"]}
		if schema, ok := structured(function["parameters"]); ok {
			tool.InputSchema = json.RawMessage(schema.Raw)
		}
		tools = append(tools, tool)
	}
	return tools
}

// readAgentCall reads what an agent's span says of the whole exchange. It
// stands in for the model calls when the library has no spans for those.
func readAgentCall(span ptrace.Span, a attributes) (step.LLM, []step.Message) {
	call := readModelCall(span, a)
	call.ToolCalls = nil
	call.Text = cmp.Or(a.text("final_result", "output.value"), call.Text)
	input := inputMessages(span, a)
	if task := gjson.Get(a.text("input.value"), "task").Str; input == nil && task != "" {
		input = []step.Message{{Role: step.RoleUser, Text: task}}
	}
	return call, input
}
