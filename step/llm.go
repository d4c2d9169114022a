package step

// LLM is the part of a step that describes one HTTP attempt at a model call.
type LLM struct {
	// Operation is a gen_ai.operation.name: chat, generate_content, text_completion or embeddings.
	Operation string `json:"operation,omitempty"`
	Provider  string `json:"provider,omitempty"`
	Host      string `json:"host,omitempty"`
	// Model is the one that was requested.
	Model         string `json:"model"`
	ResponseModel string `json:"response_model,omitempty"`
	ResponseID    string `json:"response_id"`
	Streamed      bool   `json:"streamed,omitempty"`
	// Retry means that the request repeats one that failed.
	Retry bool `json:"retry,omitempty"`

	// Input holds the system and user messages that are new in this request.
	// Tool results are steps of their own.
	Input []Message `json:"input,omitempty"`
	// NewTurn means that Input holds a user message. It survives the removal of content.
	NewTurn        bool            `json:"new_turn,omitempty"`
	ContextChanges []ContextChange `json:"context_changes,omitempty"`

	Text      string `json:"text"`
	Reasoning string `json:"reasoning,omitempty"`
	// ToolCalls are those that the client must run.
	ToolCalls     []ToolCall     `json:"tool_calls,omitempty"`
	ProviderTools []ProviderTool `json:"provider_tools,omitempty"`
	// FinishReason is the provider's own word.
	FinishReason string `json:"finish_reason,omitempty"`

	Usage
	// FirstChunkSeconds is the time to the first chunk of a streamed reply.
	FirstChunkSeconds float64 `json:"first_chunk_seconds,omitempty"`
}

// Usage counts tokens. Input includes the cached and cache-write tokens, and
// output includes the reasoning tokens. Nil is unknown.
type Usage struct {
	InputTokens      *int64 `json:"input_tokens"`
	OutputTokens     *int64 `json:"output_tokens"`
	CachedTokens     *int64 `json:"cached_tokens"`
	CacheWriteTokens *int64 `json:"cache_write_tokens,omitempty"`
	ReasoningTokens  *int64 `json:"reasoning_tokens,omitempty"`
}

// ProviderTool is a tool that the model's provider ran itself, such as a web search.
type ProviderTool struct {
	ToolCall
	Result string `json:"result,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// ContextChange says how a request differs from the one before, other than by growing.
type ContextChange string

// The changes that an agent makes to its context.
const (
	ChangeSystemPrompt ContextChange = "system_prompt"
	ChangeTools        ContextChange = "tools"
	ChangeMemory       ContextChange = "memory"
	ChangeTrimmed      ContextChange = "trimmed"
	ChangeCompacted    ContextChange = "compacted"
)
