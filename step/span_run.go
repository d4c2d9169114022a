package step

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/attribute"
)

var runFields = sync.OnceValue(func() fields[Run] {
	return fields[Run]{
		textField("wirescore.run.id", func(r *Run) *string { return &r.ID }),
		textField("gen_ai.conversation.id", func(r *Run) *string { return &r.ConversationID }),
		textField("gen_ai.agent.name", func(r *Run) *string { return &r.Agent }),
		textField("gen_ai.agent.version", func(r *Run) *string { return &r.AgentVersion }),
		textField("wirescore.run.task", func(r *Run) *string { return &r.Task }),
		textField("wirescore.run.source", func(r *Run) *Source { return &r.Source }),
		textField("wirescore.run.evaluation", func(r *Run) *string { return &r.Evaluation }),
		textField("wirescore.run.variant", func(r *Run) *string { return &r.Variant }),
		countField("wirescore.run.trial", func(r *Run) **int { return &r.Trial }),
		untimedField(func(r *Run) (start, end *time.Time) { return &r.Start, &r.End }),
		flagField("wirescore.run.partial", func(r *Run) *bool { return &r.Partial }),
		flagField(AttrContentOmitted, func(r *Run) *bool { return &r.ContentOmitted }),
		textField("wirescore.run.close_reason", func(r *Run) *CloseReason { return &r.CloseReason }),
		countField("process.exit.code", func(r *Run) **int { return &r.ExitCode }),
		textField("wirescore.run.spoiled", func(r *Run) *string { return &r.Spoiled }),
		flagField("wirescore.run.replay", func(r *Run) *bool { return &r.Replay }),
		textField("wirescore.run.input_variant", func(r *Run) *string { return &r.InputVariant }),
		listField("wirescore.run.unfired_faults", func(r *Run) *[]string { return &r.UnfiredFaults }),
		{key: "wirescore.run.tool_effects", get: toolEffects, set: setToolEffects},
		{key: "gen_ai.tool.definitions", content: true, get: toolDefinitions, set: setToolDefinitions},
		textField("wirescore.run.output", func(r *Run) *string { return &r.Output }).asContent(),
		listField("wirescore.run.files", func(r *Run) *[]File { return &r.Files }).asContent(),
		rawField("wirescore.run.world", func(r *Run) *json.RawMessage { return &r.World }).asContent(),
		listField("wirescore.run.http_calls", func(r *Run) *[]HTTPCall { return &r.HTTPCalls }).asContent(),
		messagesField("wirescore.run.context", func(r *Run) *[]Message { return &r.Context }),
	}
})

// toolEffects is the part of the tool definitions that scoring needs even without content.
func toolEffects(r *Run) (attribute.Value, bool) {
	var known []ToolDefinition
	for _, tool := range r.Tools {
		if tool.Effect != "" {
			known = append(known, ToolDefinition{Name: tool.Name, Effect: tool.Effect, Idempotent: tool.Idempotent})
		}
	}
	return definitionsValue(known)
}

func setToolEffects(r *Run, v attribute.Value) {
	if len(r.Tools) == 0 {
		setToolDefinitions(r, v)
	}
}

func toolDefinitions(r *Run) (attribute.Value, bool) {
	return definitionsValue(r.Tools)
}

func definitionsValue(tools []ToolDefinition) (attribute.Value, bool) {
	if len(tools) == 0 {
		return attribute.Value{}, false
	}
	var w jsonWriter
	w.open('[')
	for _, tool := range tools {
		w.open('{')
		w.text("type", "function")
		w.text("name", tool.Name)
		w.text("description", tool.Description)
		w.raw("parameters", tool.InputSchema)
		w.raw("output_schema", tool.OutputSchema)
		w.text("effect", string(tool.Effect))
		w.flag("idempotent", tool.Idempotent)
		w.close('}')
	}
	w.close(']')
	return w.value(), true
}

func setToolDefinitions(r *Run, v attribute.Value) {
	r.Tools = nil
	for _, item := range gjson.Parse(v.AsString()).Array() {
		var tool ToolDefinition
		for key, value := range item.ForEach {
			switch key.Str {
			case "name":
				tool.Name = value.Str
			case "description":
				tool.Description = value.Str
			case "parameters":
				tool.InputSchema = Arguments(value.Raw)
			case "output_schema":
				tool.OutputSchema = Arguments(value.Raw)
			case "effect":
				tool.Effect = Effect(value.Str)
			case "idempotent":
				tool.Idempotent = value.Bool()
			}
		}
		if tool.Name != "" {
			r.Tools = append(r.Tools, tool)
		}
	}
}
