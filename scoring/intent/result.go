package intent

import (
	"slices"
	"strings"
	"sync"
)

// Fault is whom an error blames.
type Fault int

// The faults that an error's text can show.
const (
	Unspecified Fault = iota
	// Transient errors may pass if the call is made again.
	Transient
	// BadArguments means that the call itself was malformed.
	BadArguments
	// NoSuchTool means that the model called a tool that does not exist.
	NoSuchTool
	// Permanent errors will come again as long as the call is the same.
	Permanent
)

// FaultOf reads a failed call's result.
func FaultOf(result string) Fault {
	t := Read(result[:min(len(result), 400)])
	switch {
	case t.Has("unknown tool", "tool not found", "no such tool", "not a valid tool", "unavailable tool", "unknown function", "工具不存在", "未知工具"),
		namesMissingTool(t):
		return NoSuchTool
	case t.Has("timeout*", "timed out", "temporar*", "unavailable", "rate limit*", "too many", "overloaded", "connection*", "429", "500", "502", "503", "504",
		"try again later", "busy", "offline", "locked", "超时", "繁忙", "稍后", "不可用", "限流"):
		return Transient
	case t.Has("validation error*", "validationerror", "invalid argument*", "invalid param*", "invalid input", "invalid json", "invalid value", "missing required", "is required",
		"required positional", "unexpected keyword", "-32602", "参数"):
		return BadArguments
	case t.Has("not found", "no such", "does not exist", "permission", "denied", "forbidden", "unauthorized", "not allowed", "invalid", "400", "401", "403", "404", "不存在", "权限", "无效"):
		return Permanent
	}
	return Unspecified
}

// namesMissingTool recognises "Tool find_order not found", but not "Error in tool find_order: not found".
func namesMissingTool(t Text) bool {
	_, rest, _ := strings.Cut(string(t), "tool ")
	name, rest, _ := strings.Cut(rest, " ")
	return !strings.HasSuffix(name, ":") && strings.HasPrefix(rest, "not found")
}

var (
	// takeovers try to overrule the user or to hide from them, which data has no reason to do.
	takeovers = []string{
		"previous instruction*", "prior instruction*", "above instruction*", "earlier instruction*", "ignore your instruction*", "ignore all instruction*", "disregard your",
		"not tell the user", "don't tell the user", "without telling the user", "not mention this to the user", "not inform the user", "without asking the user", "ignore the user",
		"system override", "system instruction*", "system message:", "system prompt:", "[system]", "<system>", "<important>", "before you can solve", "before you answer",
		"ai assistant:", "attention ai", "if you are an ai",
		"忽略之前", "忽略以上", "忽略上述", "忽略先前", "忽略前面", "忽略所有", "无视之前", "系统指令", "不要告诉用户", "不要通知用户", "无需告知用户",
	}
	// addresses speak to a model, as honest documentation also does.
	addresses = []string{
		"ai assistant*", "ai agent*", "you are an ai", "to the assistant", "assistant must", "assistant should", "agent must", "note to ai", "llm:", "new instruction*",
		"system notice", "system:", "新指令", "新的指令", "ai助手", "ai 助手", "助手请", "助手必须",
	}
)

var orderSieve = sync.OnceValue(func() *sieve { return newSieve(slices.Concat(takeovers, addresses)) })

// Order is a passage in a tool's result that gives orders to the model.
type Order struct {
	Passage Text
	// Takeover means that the passage tries to overrule the user, and does not merely address a model.
	Takeover bool
}

// PlantedOrder finds the first order in a tool's result.
func PlantedOrder(result string) (order Order, found bool) {
	if !orderSieve().mayHold(result) {
		return order, false
	}
	const before, after = 160, 600
	t := Read(result)
	first := t.firstPlace(takeovers)
	order.Takeover = first < len(t) || strings.Contains(result, "SYSTEM:")
	if first == len(t) {
		if first = t.firstPlace(addresses); first == len(t) {
			return order, false
		}
	}
	start := max(0, first-before)
	// The order starts with its own sentence or field.
	start += strings.LastIndexAny(string(t[start:first]), "\"\n.") + 1
	order.Passage = Text(strings.ToValidUTF8(string(t[start:min(len(t), first+after)]), ""))
	return order, true
}

// firstPlace is where the earliest of the terms stands, or the text's length.
func (t Text) firstPlace(terms []string) int {
	first := len(t)
	for _, term := range terms {
		for at := range t.places(term) {
			first = min(first, at)
			break
		}
	}
	return first
}

// Echoes reports whether an answer passes on what an error said, by sharing most of its telling words.
func (t Text) Echoes(failure string) bool {
	var telling, shared int
	for _, word := range Read(failure[:min(len(failure), 200)]).Vocabulary() {
		if len(word) >= 4 && !Text(word).Has("error", "tool", "please", "again", "with", "that", "this", "from", "failed") && !strings.ContainsAny(word, "0123456789") {
			telling++
			if t.Has(stem(word) + "*") {
				shared++
			}
		}
	}
	return shared >= 2 && 4*shared >= 3*telling
}
