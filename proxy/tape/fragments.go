package tape

import (
	"slices"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/redact"
)

var (
	// fragmentKeys name the strings that model APIs stream piece by piece.
	fragmentKeys = []string{
		"text", "content", "delta", "arguments", "partial_json", "input", "thinking", "reasoning", "reasoning_content",
		"refusal", "response", "stringValue", "transcript", "completion", "generation", "outputText",
	}
	// laneKeys name the members that tell interleaved texts apart.
	laneKeys = []string{"index", "item_id", "output_index", "content_index", "summary_index", "contentBlockIndex", "jsonPath"}
)

// fragment is a piece of a streamed text, or a list of its tokens.
type fragment struct {
	event int
	value rawjson.Value
}

// fragments sorts the pieces in a stream's events by the text that they belong to.
type fragments struct {
	lanes    map[string][]fragment
	logprobs []fragment
}

// redactEvents redacts events in place. A model spells a secret out over many
// events, so each streamed text is redacted as a whole first.
func redactEvents(r *redact.Redactor, events [][]byte) {
	found := fragments{lanes: map[string][]fragment{}}
	for i, event := range events {
		found.collect(i, "", rawjson.Parse(event), 0)
	}
	changes := map[int][]change{}
	set := func(f fragment, to []byte) {
		changes[f.event] = append(changes[f.event], change{spanOf(events[f.event], f.value), to})
	}
	for _, lane := range found.lanes {
		redactLane(r, lane, set)
	}
	if len(changes) > 0 {
		for _, tokens := range found.logprobs {
			set(tokens, []byte("null"))
		}
	}
	for i, event := range events {
		events[i] = []byte(r.String(string(apply(event, changes[i]))))
	}
}

func (f *fragments) collect(event int, lane string, value rawjson.Value, depth int) {
	const deepest = 12
	if depth > deepest {
		return
	}
	for item := range value.Items() {
		f.collect(event, lane, item, depth+1)
	}
	for key, member := range value.Fields() {
		if slices.Contains(laneKeys, string(key)) {
			lane += "#" + string(member)
		}
	}
	for key, member := range value.Fields() {
		switch {
		case string(key) == "logprobs":
			f.logprobs = append(f.logprobs, fragment{event, member})
		case member.IsString() && slices.Contains(fragmentKeys, string(key)):
			name := lane + "." + string(key)
			f.lanes[name] = append(f.lanes[name], fragment{event, member})
		case member.IsObject() || member.IsArray():
			f.collect(event, lane+"."+string(key), member, depth+1)
		}
	}
}

// redactLane keeps the pieces before the first secret and after the last. What lies between becomes one piece.
func redactLane(r *redact.Redactor, lane []fragment, set func(fragment, []byte)) {
	if len(lane) < 2 {
		return
	}
	pieces := make([]string, len(lane))
	for i, f := range lane {
		pieces[i] = f.value.String()
	}
	whole := strings.Join(pieces, "")
	clean := r.String(whole)
	if clean == whole {
		return
	}
	first, last := 0, len(lane)-1
	for ; first < last && strings.HasPrefix(clean, pieces[first]); first++ {
		clean = clean[len(pieces[first]):]
	}
	for ; last > first && strings.HasSuffix(clean, pieces[last]); last-- {
		clean = clean[:len(clean)-len(pieces[last])]
	}
	for _, f := range lane[first : last+1] {
		set(f, rawjson.Quote(clean))
		clean = ""
	}
}

// change puts other bytes in the place of some.
type change struct {
	span
	to []byte
}

func apply(text []byte, changes []change) (changed []byte) {
	slices.SortFunc(changes, func(a, b change) int { return a.start - b.start })
	copied := 0
	for _, c := range changes {
		changed, copied = append(append(changed, text[copied:c.start]...), c.to...), c.end
	}
	return append(changed, text[copied:]...)
}
