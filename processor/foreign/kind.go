// Package foreign rebuilds runs from the spans of other instrumentation
// libraries: OpenTelemetry GenAI, OpenInference, OpenLLMetry, and the
// frameworks that extend them.
package foreign

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// kind is the part that a span plays in a run.
type kind uint8

const (
	kindOther kind = iota
	kindModel
	kindTool
	kindAgent
)

// IsGenAI reports whether a span comes from a GenAI instrumentation library.
func IsGenAI(span ptrace.Span) bool {
	for key := range span.Attributes().All() {
		namespace, _, _ := strings.Cut(key, ".")
		switch namespace {
		case "gen_ai", "llm", "openinference", "traceloop", "pydantic_ai":
			return true
		}
		if key == "ai.operationId" || key == "mcp.method.name" || strings.HasPrefix(key, "gcp.vertex.agent.") {
			return true
		}
	}
	return false
}

// classify trusts a span's declared kind, and reads its other attributes only when it declares none.
func classify(name string, a attributes) kind {
	for _, key := range []string{"openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type", "ai.operationId"} {
		if found, known := declaredKind(strings.ToLower(a.text(key))); known {
			return found
		}
	}
	switch {
	case a.text("mcp.method.name") == "tools/call", a.has("gen_ai.tool.name"):
		return kindTool
	case a.has("gen_ai.agent.name", "agent_name") && strings.Contains(name, "agent"):
		return kindAgent
	case strings.Contains(strings.ToLower(name), "embed"):
		return kindOther
	case a.has("gen_ai.request.model", "gen_ai.response.model", "llm.model_name"):
		return kindModel
	}
	return kindOther
}

func declaredKind(word string) (found kind, known bool) {
	switch word {
	case "llm", "chat", "generate_content", "text_completion", "completion", "chat.completions", "responses",
		"ai.generatetext.dogenerate", "ai.streamtext.dostream", "ai.generateobject.dogenerate", "ai.streamobject.dostream":
		return kindModel, true
	case "tool", "execute_tool", "ai.toolcall":
		return kindTool, true
	case "agent", "invoke_agent", "ai.generatetext", "ai.streamtext", "ai.generateobject", "ai.streamobject":
		return kindAgent, true
	case "chain", "workflow", "task", "invoke_workflow", "create_agent", "embedding", "embeddings", "retriever", "retrieval",
		"rerank", "reranker", "guardrail", "evaluator", "prompt", "handoff", "agent_handoff", "execute_event_loop_cycle":
		return kindOther, true
	}
	return kindOther, false
}

// attributes reads one fact under whichever of its names a library chose.
type attributes struct{ pcommon.Map }

func (a attributes) has(keys ...string) bool { return a.text(keys...) != "" }

// text is the first value that is not empty. Structured values come as JSON.
func (a attributes) text(keys ...string) string {
	for _, key := range keys {
		if value, ok := a.Get(key); ok {
			if text := value.AsString(); text != "" {
				return text
			}
		}
	}
	return ""
}
