package redact

import (
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// maxLearned bounds the credentials that are remembered. Each request renews its own.
const maxLearned = 4096

// literals finds key shapes and learned credentials in one pass. A table of
// their first three bytes rules out nearly every place with one look-up.
type literals struct {
	recent *lru.Cache[string, struct{}]

	mutex  sync.RWMutex
	starts [1 << slotBits]bool
	shapes map[uint32][]shape
}

const slotBits = 14

// slot hashes three bytes, which are the low ones of gram.
func slot(gram uint32) uint32 { return gram << 8 * 0x9e3779b1 >> (32 - slotBits) }

func slotOf(s string) uint32 { return slot(uint32(s[0])<<16 | uint32(s[1])<<8 | uint32(s[2])) }

func newLiterals() *literals {
	l := &literals{shapes: map[uint32][]shape{}}
	// The size is positive, which rules out the only error.
	l.recent, _ = lru.NewWithEvict(maxLearned, func(secret string, _ struct{}) { l.forget(secret) })
	for _, s := range allShapes() {
		l.add(s)
	}
	return l
}

func (l *literals) add(s shape) {
	at := slotOf(s.prefix)
	l.starts[at], l.shapes[at] = true, append(l.shapes[at], s)
}

// learn adds a credential, as a shape without a match function.
func (l *literals) learn(secret string) {
	if _, known := l.recent.Get(secret); known {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	secret = strings.Clone(secret)
	if known, _ := l.recent.ContainsOrAdd(secret, struct{}{}); !known {
		l.add(shape{prefix: secret})
	}
}

// forget runs within learn, which holds the lock.
func (l *literals) forget(secret string) {
	at := slotOf(secret)
	l.shapes[at] = slices.DeleteFunc(l.shapes[at], func(s shape) bool { return s.match == nil && s.prefix == secret })
	if len(l.shapes[at]) == 0 {
		l.starts[at] = false
		delete(l.shapes, at)
	}
}

func (l *literals) find(s string) (found []span) {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	// Shapes are not tried again before resume, but credentials are looked for everywhere.
	resume := 0
	for at := l.nextStart(s, 0); at >= 0; at = l.nextStart(s, at+1) {
		for _, candidate := range l.shapes[slotOf(s[at:])] {
			if !strings.HasPrefix(s[at:], candidate.prefix) {
				continue
			}
			match := span{at, at + len(candidate.prefix)}
			if candidate.match != nil {
				if at < resume || isWord(s[at]) && s[at] != '-' && !startsWord(s, at) {
					continue
				}
				match = candidate.match(s, at, match.end)
				resume = max(resume, match.end)
			}
			if match.start < match.end {
				found = append(found, match)
			}
		}
	}
	return found
}

func (l *literals) nextStart(s string, from int) int {
	if from+2 >= len(s) {
		return -1
	}
	gram := uint32(s[from])<<8 | uint32(s[from+1])
	for i := from + 2; i < len(s); i++ {
		if gram = gram<<8 | uint32(s[i]); l.starts[slot(gram)] {
			return i - 2
		}
	}
	return -1
}
