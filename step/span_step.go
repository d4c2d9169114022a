package step

import (
	"encoding/json"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
)

var commonFields = sync.OnceValue(func() fields[Step] {
	return fields[Step]{
		textField(AttrKind, func(s *Step) *Kind { return &s.Kind }),
		textField("wirescore.status", func(s *Step) *Status { return &s.Status }),
		flagField("wirescore.observed", func(s *Step) *bool { return &s.Observed }),
		intField("wirescore.sequence", func(s *Step) *int { return &s.Sequence }),
		intField("wirescore.thread", func(s *Step) *int { return &s.Thread }),
		untimedField(func(s *Step) (start, end *time.Time) { return &s.Start, &s.End }),
		textField("error.type", func(s *Step) *string { return &s.ErrorType }),
		textField("wirescore.error.message", func(s *Step) *string { return &s.Error }).asContent(),
		textField("wirescore.capture", func(s *Step) *Capture { return &s.Capture }),
		textField("wirescore.fault", func(s *Step) *string { return &s.Fault }),
		flagField("wirescore.guarded", func(s *Step) *bool { return &s.Guarded }),
		flagField("wirescore.replayed", func(s *Step) *bool { return &s.Replayed }),
	}
})

var llmFields = sync.OnceValue(func() fields[Step] {
	return fields[Step]{
		textField(attrOperation, func(s *Step) *string { return &s.Operation }),
		textField("gen_ai.provider.name", func(s *Step) *string { return &s.Provider }),
		textField("server.address", func(s *Step) *string { return &s.Host }),
		textField("gen_ai.request.model", func(s *Step) *string { return &s.Model }),
		flagField("gen_ai.request.stream", func(s *Step) *bool { return &s.Streamed }),
		textField("gen_ai.response.model", func(s *Step) *string { return &s.ResponseModel }),
		textField("gen_ai.response.id", func(s *Step) *string { return &s.ResponseID }),
		valueField("gen_ai.response.finish_reasons", func(s *Step) *string { return &s.FinishReason }, listOfOne, firstOfList),
		valueField("gen_ai.response.time_to_first_chunk", func(s *Step) *float64 { return &s.FirstChunkSeconds },
			attribute.Float64Value, attribute.Value.AsFloat64),
		countField("gen_ai.usage.input_tokens", func(s *Step) **int64 { return &s.InputTokens }),
		countField("gen_ai.usage.output_tokens", func(s *Step) **int64 { return &s.OutputTokens }),
		countField("gen_ai.usage.cache_read.input_tokens", func(s *Step) **int64 { return &s.CachedTokens }),
		countField("gen_ai.usage.cache_creation.input_tokens", func(s *Step) **int64 { return &s.CacheWriteTokens }),
		countField("gen_ai.usage.reasoning.output_tokens", func(s *Step) **int64 { return &s.ReasoningTokens }),
		flagField("wirescore.retry", func(s *Step) *bool { return &s.Retry }),
		flagField("wirescore.new_turn", func(s *Step) *bool { return &s.NewTurn }),
		listField("wirescore.context_changes", func(s *Step) *[]ContextChange { return &s.ContextChanges }),
		{key: "wirescore.requested_tools", get: requestedTools, set: setRequestedTools},
		messagesField("gen_ai.input.messages", func(s *Step) *[]Message { return &s.Input }),
		{key: "gen_ai.output.messages", content: true, get: outputMessage, set: setOutputMessage},
	}
})

var toolFields = sync.OnceValue(func() fields[Step] {
	return fields[Step]{
		textField("gen_ai.tool.name", func(s *Step) *string { return &s.Name }),
		textField("wirescore.tool.called_as", func(s *Step) *string { return &s.CalledAs }),
		textField("gen_ai.tool.call.id", func(s *Step) *string { return &s.CallID }),
		rawField("gen_ai.tool.call.arguments", func(s *Step) *json.RawMessage { return &s.Arguments }).asContent(),
		textField("gen_ai.tool.call.result", func(s *Step) *string { return &s.Result }).asContent(),
		rawField("wirescore.tool.structured", func(s *Step) *json.RawMessage { return &s.Structured }).asContent(),
		textField("wirescore.tool.via", func(s *Step) *Via { return &s.Via }),
		textField("wirescore.tool.failed_by", func(s *Step) *FailureSign { return &s.FailedBy }),
		textField("wirescore.tool.arguments_fingerprint", func(s *Step) *string { return &s.Fingerprints.Arguments }),
		textField("wirescore.tool.result_fingerprint", func(s *Step) *string { return &s.Fingerprints.Result }),
		flagField("wirescore.tool.result_pending", func(s *Step) *bool { return &s.Fingerprints.Pending }),
		listField("wirescore.tool.elicitations", func(s *Step) *[]Elicitation { return &s.Elicitations }).asContent(),
		listField("wirescore.tool.http_calls", func(s *Step) *[]HTTPCall { return &s.HTTPCalls }).asContent(),
		mcpField("wirescore.mcp.server", func(c *MCPCall) *string { return &c.Server }),
		mcpField("mcp.protocol.version", func(c *MCPCall) *string { return &c.ProtocolVersion }),
		mcpField("jsonrpc.request.id", func(c *MCPCall) *string { return &c.RequestID }),
		mcpField("network.transport", func(c *MCPCall) *string { return &c.Transport }),
	}
})

var httpFields = sync.OnceValue(func() fields[HTTPCall] {
	return fields[HTTPCall]{
		textField("http.request.method", func(c *HTTPCall) *string { return &c.Method }),
		textField("url.full", func(c *HTTPCall) *string { return &c.URL }).asContent(),
		intField("http.response.status_code", func(c *HTTPCall) *int { return &c.Status }),
		flagField("wirescore.refused", func(c *HTTPCall) *bool { return &c.Refused }),
	}
})

func mcpField(key attribute.Key, at func(*MCPCall) *string) field[Step] {
	inner := textField(key, at)
	return field[Step]{
		key: key,
		get: func(s *Step) (attribute.Value, bool) {
			if s.MCP == nil {
				return attribute.Value{}, false
			}
			return inner.get(s.MCP)
		},
		set: func(s *Step, v attribute.Value) {
			if s.MCP == nil {
				s.MCP = &MCPCall{}
			}
			inner.set(s.MCP, v)
		},
	}
}

func listOfOne(text string) attribute.Value {
	return attribute.StringSliceValue([]string{text})
}

func firstOfList(v attribute.Value) string {
	if list := v.AsStringSlice(); len(list) > 0 {
		return list[0]
	}
	return v.AsString()
}

// requestedTools lets a step without content still be told from an answer.
func requestedTools(s *Step) (attribute.Value, bool) {
	if len(s.ToolCalls) == 0 {
		return attribute.Value{}, false
	}
	names := make([]string, len(s.ToolCalls))
	for i, call := range s.ToolCalls {
		names[i] = call.Name
	}
	return attribute.StringSliceValue(names), true
}

func setRequestedTools(s *Step, v attribute.Value) {
	if len(s.ToolCalls) > 0 {
		return
	}
	for _, name := range v.AsStringSlice() {
		s.ToolCalls = append(s.ToolCalls, ToolCall{Name: name})
	}
}
