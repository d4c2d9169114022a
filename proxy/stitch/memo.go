package stitch

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// largestMemo keeps a few huge prompts or tool lists from filling memory.
const largestMemo = 256 << 10

// prompt is a system prompt, decoded and redacted once for all the requests that repeat it.
type prompt struct {
	hash       uint64
	text       string
	lesson     lesson
	summarises bool
}

// toolset is a list of tool definitions, likewise.
type toolset struct {
	hash        uint64
	definitions []step.ToolDefinition
	// unclaimed is its size until a run has taken that on. Later runs share the memory.
	unclaimed atomic.Int64
}

func (s *toolset) claimWeight() int { return int(s.unclaimed.Swap(0)) }

var (
	noPrompt = &prompt{}
	noTools  = &toolset{}
)

// promptOf returns the system prompt, wherever the format puts it, and the messages after it.
func (t *Tracer) promptOf(endpoint wire.Endpoint, system []byte, messages [][]byte) (*prompt, [][]byte) {
	leading := 0
	for leading < len(messages) && isSystem(messages[leading]) {
		leading++
	}
	if len(system) == 0 && leading == 0 {
		return noPrompt, messages
	}
	hash := key(xxhash.Sum64(system))
	for _, m := range messages[:leading] {
		hash = hash.with(xxhash.Sum64(m))
	}
	p, known := t.prompts.Get(uint64(hash))
	if !known {
		texts := []string{wire.SystemText(system)}
		for _, m := range messages[:leading] {
			texts = append(texts, endpoint.Message(m).Text)
		}
		text := t.opts.Redactor.String(strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n\n"))
		const shortPrompt = 2000 // a long one mentions everything
		p = &prompt{xxhash.Sum64String(text), text, lessonIn(text), len(text) < shortPrompt && mentionsSummary(text)}
		if len(text) <= largestMemo {
			t.prompts.Add(uint64(hash), p)
		}
	}
	return p, messages[leading:]
}

func isSystem(message []byte) bool {
	role := rawjson.Value(message).Get("role")
	return role.Is("system") || role.Is("developer")
}

func (t *Tracer) toolsOf(raw []byte) *toolset {
	if len(raw) == 0 {
		return noTools
	}
	hash := xxhash.Sum64(raw)
	set, known := t.toolsets.Get(hash)
	if known {
		return set
	}
	set = &toolset{definitions: wire.ToolDefinitions(raw)}
	set.unclaimed.Store(int64(len(raw)))
	for i := range set.definitions {
		tool := &set.definitions[i]
		t.opts.Redactor.Tool(tool)
		// Cache markers change the bytes and not the tools.
		set.hash = uint64(key(set.hash).withText(tool.Name).withText(tool.Description).with(xxhash.Sum64(tool.InputSchema)))
	}
	if len(raw) <= largestMemo {
		t.toolsets.Add(hash, set)
	}
	return set
}

// server is what an MCP server has listed. Clients often list in one session and call in another.
type server struct {
	tools atomic.Pointer[[]step.ToolDefinition]
}

// list adds a page of tools, in place of any with the same names.
func (s *server) list(tools []step.ToolDefinition) {
	const mostTools = 2000
	merged := mergeDefinitions(slices.Clone(tools), s.listed())
	s.tools.Store(new(merged[:min(len(merged), mostTools)]))
}

func (s *server) listed() []step.ToolDefinition {
	if tools := s.tools.Load(); tools != nil {
		return *tools
	}
	return nil
}

// definitions lists each tool once. What a server says comes first, since only that has annotations.
func (r *run) definitions() []step.ToolDefinition {
	if len(r.toolsets) == 1 && len(r.servers)+len(r.doc.Tools) == 0 {
		return r.toolsets[0].definitions
	}
	all := r.doc.Tools
	for _, s := range r.servers {
		all = mergeDefinitions(all, s.listed())
	}
	for _, set := range slices.Backward(r.toolsets) {
		all = mergeDefinitions(all, set.definitions)
	}
	return all
}

// mergeDefinitions adds to tools what they do not say yet.
func mergeDefinitions(tools, more []step.ToolDefinition) []step.ToolDefinition {
	at := make(map[string]int, len(tools))
	for i := range tools {
		at[tools[i].Name] = i
	}
	for _, tool := range more {
		if i, known := at[tool.Name]; known {
			tools[i].Description = cmp.Or(tools[i].Description, tool.Description)
		} else {
			at[tool.Name], tools = len(tools), append(tools, tool)
		}
	}
	return tools
}
