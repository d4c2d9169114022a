package wire

import (
	"strings"

	"github.com/wirescore/wirescore/step"
)

var anthropic = format{
	operation: "chat",
	provider:  "anthropic",
	history:   []string{"messages"},
	message:   anthropicMessage,
	event:     anthropicEvent,
	sampling:  anthropicSampling,
}

// anthropicSampling spares requests that think, which the API allows only at the default temperature.
func anthropicSampling(body value) (temperature, seed string) {
	if mode := body.Get("thinking", "type"); mode.Exists() && !mode.Is("disabled") {
		return "", ""
	}
	return "temperature", ""
}

func anthropicMessage(m *messageBuilder, v value) {
	m.setRole(v.Get("role"))
	for block := range v.Get("content").Each() {
		if !block.Get("type").Is("tool_result") {
			anthropicBlock(&m.content, block)
			continue
		}
		m.addResult(step.ToolResult{
			CallID:  block.Get("tool_use_id").String(),
			Content: contentText(block.Get("content")),
			Failed:  block.Get("is_error").True(),
		}, block, writeAnthropicResult)
	}
}

func writeAnthropicResult(object []byte, r step.ToolResult) []byte {
	if r.Failed != value(object).Get("is_error").True() {
		object = set(object, "is_error", r.Failed)
	}
	return set(object, "content", r.Content)
}

// anthropicBlock reads a content block, and returns the call that it starts, if any.
func anthropicBlock(c *content, block value) *call {
	if block.IsString() {
		c.addText(block)
		return nil
	}
	switch kind := block.Get("type").String(); {
	case kind == "text":
		c.addText(block.Get("text"))
	case kind == "thinking":
		c.reasoning.Break()
		c.reasoning.Add(block.Get("thinking"))
	case strings.HasSuffix(kind, "tool_use"):
		k := c.addCall(block.Get("id"), block.Get("name"), block.Get("input"))
		k.hosted = kind != "tool_use"
		return k
	case strings.HasSuffix(kind, "_tool_result"):
		result := block.Get("content")
		failed := block.Get("is_error").True() || strings.HasSuffix(result.Get("type").String(), "_error")
		c.hostedResult(block.Get("tool_use_id").String(), anthropicHostedResult(result), failed)
	case kind == "search_result":
		c.text.Break()
		c.text.AddPlain(contentText(block.Get("content")))
	case mediaKind(kind) != "":
		c.addPlaceholder(kind)
	}
	return nil
}

// anthropicHostedResult leaves out the encrypted pages and fetched files that make up most of a result.
func anthropicHostedResult(result value) string {
	if result.Get("type").Is("web_fetch_result") {
		return result.Get("url").String()
	}
	if !result.First().Get("type").Is("web_search_result") {
		return contentText(result)
	}
	var hits []string
	for hit := range result.Items() {
		hits = append(hits, hit.Get("title").String()+" "+hit.Get("url").String())
	}
	return strings.Join(hits, "\n")
}

func anthropicEvent(r *replyBuilder, _ []byte, v value) {
	switch string(v.Get("type").Inner()) {
	case "content_block_delta":
		anthropicDelta(r, v)
	case "content_block_start":
		if k := anthropicBlock(&r.content, v.Get("content_block")); k != nil {
			k.index, _ = v.Get("index").Int()
		}
	case "message_start":
		anthropicReply(r, v.Get("message"))
	case "message_delta":
		r.finish(v.Get("delta", "stop_reason"))
		anthropicUsage(r, v.Get("usage"))
	case "message_stop":
		r.Complete = true
	case "error":
		r.fail(v.Get("error"))
	case "message", "":
		anthropicReply(r, v)
	}
}

func anthropicDelta(r *replyBuilder, event value) {
	for key, field := range event.Get("delta").Fields() {
		switch string(key) {
		case "text":
			r.text.Add(field)
		case "thinking":
			r.reasoning.Add(field)
		case "partial_json":
			index, _ := event.Get("index").Int()
			if k := r.callAt(index); k != nil {
				k.addArguments(field)
			}
		}
	}
	r.known = true
}

func anthropicReply(r *replyBuilder, message value) {
	for key, field := range message.Fields() {
		switch string(key) {
		case "id":
			r.ResponseID = field.String()
		case "model":
			r.ResponseModel = field.String()
		case "content":
			r.known = true
			for block := range field.Each() {
				anthropicBlock(&r.content, block)
			}
		case "stop_reason":
			r.finish(field)
		case "usage":
			anthropicUsage(r, field)
		case "error":
			r.fail(field)
		}
	}
}

// anthropicUsage lets later counts replace earlier ones, field by field.
func anthropicUsage(r *replyBuilder, usage value) {
	for key, field := range usage.Fields() {
		switch string(key) {
		case "input_tokens":
			setCount(&r.uncachedInput, field)
		case "cache_read_input_tokens":
			setCount(&r.CachedTokens, field)
		case "cache_creation_input_tokens":
			setCount(&r.CacheWriteTokens, field)
		case "output_tokens":
			setCount(&r.OutputTokens, field)
		case "output_tokens_details":
			setCount(&r.ReasoningTokens, field.Get("thinking_tokens"))
		}
	}
	anthropicIterations(r, usage.Get("iterations"))
}

// anthropicIterations adds the passes that the top-level counts leave out: an advisor's and a compaction's.
func anthropicIterations(r *replyBuilder, iterations value) {
	for pass := range iterations.Items() {
		if kind := pass.Get("type"); !kind.Is("advisor_message") && !kind.Is("compaction") {
			continue
		}
		add := func(total **int64, key string) {
			var n *int64
			setCount(&n, pass.Get(key))
			*total = sum(*total, n)
		}
		add(&r.uncachedInput, "input_tokens")
		add(&r.CachedTokens, "cache_read_input_tokens")
		add(&r.CacheWriteTokens, "cache_creation_input_tokens")
		add(&r.OutputTokens, "output_tokens")
	}
}
