package tape

import (
	"bytes"
	"sync"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
)

// longMember is the size from which a member that is no list, such as a system prompt, is a part of its own.
const longMember = 256

// partTable holds each part of a run's model requests once. A conversation's
// messages get numbers in a row, so a request names its whole history with two.
type partTable struct {
	mu      sync.Mutex
	numbers map[string]int
	parts   []string
}

// store gives a body as segments, and says how many bytes that added to what is held.
func (t *partTable) store(body []byte, isModel bool) (segments []segment, added int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	copied := 0
	addText := func(end int) {
		if end > copied {
			segments, added = append(segments, segment{Text: bytes.Clone(body[copied:end])}), added+end-copied
		}
	}
	if isModel {
		for _, at := range partsOf(body) {
			addText(at.start)
			number, known := t.numbers[string(body[at.start:at.end])]
			if !known {
				number, added = t.add(string(body[at.start:at.end])), added+at.end-at.start
			}
			if n := len(segments); n > 0 && segments[n-1].Parts != nil && segments[n-1].Parts[1] == number-1 {
				segments[n-1].Parts[1] = number
			} else {
				segments = append(segments, segment{Parts: &[2]int{number, number}})
			}
			copied = at.end
		}
	}
	addText(len(body))
	return segments, added
}

func (t *partTable) add(part string) int {
	if t.numbers == nil {
		t.numbers = map[string]int{}
	}
	t.numbers[part], t.parts = len(t.parts), append(t.parts, part)
	return len(t.parts) - 1
}

// span is where something stands in a body.
type span struct{ start, end int }

func spanOf(body []byte, value rawjson.Value) span {
	start := rawjson.Value(body).Offset(value)
	return span{start, start + len(value)}
}

// partsOf finds what a model request may share with others: each message and
// tool, with the comma before it, and each long member.
func partsOf(body []byte) (parts []span) {
	for _, member := range rawjson.Parse(body).Fields() {
		if !member.IsArray() || !member.First().IsObject() {
			if len(member) >= longMember {
				parts = append(parts, spanOf(body, member))
			}
			continue
		}
		start := spanOf(body, member).start + 1
		for item := range member.Items() {
			end := spanOf(body, item).end
			parts, start = append(parts, span{start, end}), end
		}
	}
	return parts
}
