package mcp

import "github.com/wirescore/wirescore/step"

func definition(tool value) step.ToolDefinition {
	annotations := tool.Get("annotations")
	return step.ToolDefinition{
		Name:         tool.Get("name").String(),
		Description:  tool.Get("description").String(),
		InputSchema:  tool.Get("inputSchema").Copy(),
		OutputSchema: tool.Get("outputSchema").Copy(),
		Effect:       effect(annotations),
		Idempotent:   annotations.Get("idempotentHint").True(),
	}
}

// effect applies the protocol's default, that a write destroys, only to a tool
// that says it writes. Otherwise every unannotated search would need confirmation.
func effect(annotations value) step.Effect {
	readOnly, destructive := annotations.Get("readOnlyHint"), annotations.Get("destructiveHint")
	switch {
	case readOnly.True():
		return step.EffectRead
	case destructive.True(), readOnly.Exists() && !destructive.Exists():
		return step.EffectDestructive
	case destructive.Exists():
		return step.EffectWrite
	}
	return ""
}
