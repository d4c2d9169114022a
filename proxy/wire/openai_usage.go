package wire

import (
	"cmp"

	"github.com/wirescore/wirescore/step"
)

// openAIUsage reads the usage of Chat, Completions, Embeddings and Responses.
func openAIUsage(r *replyBuilder, usage value) {
	if !usage.IsObject() {
		return
	}
	var u step.Usage
	var total *int64
	for key, field := range usage.Fields() {
		switch string(key) {
		case "prompt_tokens", "input_tokens":
			setCount(&u.InputTokens, field)
		case "completion_tokens", "output_tokens":
			setCount(&u.OutputTokens, field)
		case "total_tokens":
			setCount(&total, field)
		case "prompt_tokens_details", "input_tokens_details", "prompt_token_details":
			setCount(&u.CachedTokens, field.Get("cached_tokens"))
			setCount(&u.CacheWriteTokens, field.Any("cache_write_tokens", "cache_creation_tokens"))
		case "completion_tokens_details", "output_tokens_details":
			setCount(&u.ReasoningTokens, field.Get("reasoning_tokens"))
		}
	}
	if u.CachedTokens == nil {
		setCount(&u.CachedTokens, usage.Any("prompt_cache_hit_tokens", "cached_tokens", "num_cached_tokens", "cache_read_input_tokens"))
	}
	if u.CacheWriteTokens == nil {
		setCount(&u.CacheWriteTokens, usage.Get("cache_creation_input_tokens"))
	}
	if u.ReasoningTokens == nil {
		setCount(&u.ReasoningTokens, usage.Get("reasoning_tokens"))
	}
	if u.InputTokens == nil && u.OutputTokens == nil {
		return
	}
	reconcile(&u, total)
	r.Usage = u
}

// reconcile adds what a vendor counted only in its total: xAI's and Gemini's
// reasoning, or cached tokens that stand beside the input and not within it.
func reconcile(u *step.Usage, total *int64) {
	if total == nil || u.InputTokens == nil {
		return
	}
	missing := *total - *sum(u.InputTokens, u.OutputTokens)
	if missing <= 0 {
		return
	}
	if cached := sum(u.CachedTokens, u.CacheWriteTokens); cached != nil && *cached == missing {
		u.InputTokens = sum(u.InputTokens, cached)
		return
	}
	u.OutputTokens = sum(u.OutputTokens, &missing)
	u.ReasoningTokens = cmp.Or(u.ReasoningTokens, &missing)
}
