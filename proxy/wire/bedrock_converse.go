package wire

import "github.com/wirescore/wirescore/step"

var converse = format{
	operation: "chat",
	provider:  "aws.bedrock",
	history:   []string{"messages"},
	message:   converseMessage,
	event:     converseEvent,
	sampling:  converseSampling,
}

func converseSampling(body value) (temperature, seed string) {
	if allowed, _ := anthropicSampling(body.Get("additionalModelRequestFields")); allowed == "" {
		return "", ""
	}
	return "inferenceConfig.temperature", ""
}

func converseMessage(m *messageBuilder, v value) {
	m.setRole(v.Get("role"))
	for block := range v.Get("content").Items() {
		result := block.Get("toolResult")
		if !result.Exists() || m.role == step.RoleAssistant {
			converseBlock(&m.content, block)
			continue
		}
		m.addResult(converseResult(result), result, writeConverseResult)
	}
}

func converseResult(result value) step.ToolResult {
	return step.ToolResult{
		CallID:  result.Get("toolUseId").String(),
		Content: contentText(result.Get("content")),
		Failed:  result.Get("status").Is("error"),
	}
}

// writeConverseResult adds a status only to mark a failure, since not every model takes one.
func writeConverseResult(object []byte, r step.ToolResult) []byte {
	if r.Failed {
		object = set(object, "status", "error")
	} else if value(object).Get("status").Exists() {
		object = set(object, "status", "success")
	}
	return set(object, "content", []map[string]string{{"text": r.Content}})
}

// converseBlock reads a content block or the start of one, and returns the call that it starts, if any.
func converseBlock(c *content, block value) (started *call) {
	for key, field := range block.Fields() {
		switch string(key) {
		case "text":
			c.addText(field)
		case "guardContent":
			c.addText(field.Get("text", "text"))
		case "citationsContent":
			for part := range field.Get("content").Items() {
				c.addText(part.Get("text"))
			}
		case "reasoningContent":
			c.reasoning.Add(field.Get("reasoningText", "text"))
		case "toolUse":
			started = c.addCall(field.Get("toolUseId"), field.Get("name"), field.Get("input"))
			started.hosted = field.Get("type").Is("server_tool_use")
		case "toolResult":
			result := converseResult(field)
			c.hostedResult(result.CallID, result.Content, result.Failed)
		case "image", "document", "video", "audio":
			c.addPlaceholder(string(key))
		}
	}
	return started
}

func converseEvent(r *replyBuilder, name []byte, v value) {
	switch string(name) {
	case "messageStart":
	case "contentBlockStart":
		if k := converseBlock(&r.content, v.Get("start")); k != nil {
			k.index, _ = v.Get("contentBlockIndex").Int()
		}
	case "contentBlockDelta":
		converseDelta(r, v)
	case "messageStop":
		r.finish(v.Get("stopReason"))
		r.Complete = true
	case "metadata":
		converseUsage(r, v.Get("usage"))
	case "":
		message := v.Get("output", "message")
		for block := range message.Get("content").Items() {
			converseBlock(&r.content, block)
		}
		converseUsage(r, v.Get("usage"))
		r.known = r.finish(v.Get("stopReason")) || message.Exists() || r.known
		return
	default:
		return
	}
	r.known = true
}

func converseDelta(r *replyBuilder, event value) {
	for key, field := range event.Get("delta").Fields() {
		switch string(key) {
		case "text":
			r.text.Add(field)
		case "reasoningContent":
			r.reasoning.Add(field.Get("text"))
		case "toolUse":
			index, _ := event.Get("contentBlockIndex").Int()
			if k := r.callAt(index); k != nil {
				k.addArguments(field.Get("input"))
			}
		case "toolResult":
			if k := r.recentCall(func(k *call) bool { return k.hosted }); k != nil {
				k.result += contentText(field)
			}
		}
	}
}

func converseUsage(r *replyBuilder, usage value) {
	setCount(&r.uncachedInput, usage.Get("inputTokens"))
	setCount(&r.OutputTokens, usage.Get("outputTokens"))
	setCount(&r.CachedTokens, usage.Any("cacheReadInputTokens", "cacheReadInputTokenCount"))
	setCount(&r.CacheWriteTokens, usage.Any("cacheWriteInputTokens", "cacheWriteInputTokenCount"))
}
