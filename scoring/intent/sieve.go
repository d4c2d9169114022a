package intent

import (
	"slices"
	"strings"
)

const sieveKeyBytes = 4

// sieve tells in one pass whether a long text may hold any of many terms, in
// any case. Looking for each in turn costs more than all the rest of scoring.
type sieve struct {
	marked [1 << 16]bool
	terms  map[uint32][]string
}

// newSieve takes terms as [Text.Has] does, of at least four bytes.
func newSieve(terms []string) *sieve {
	s := &sieve{terms: map[uint32][]string{}}
	for _, term := range terms {
		// An apostrophe has several spellings, so only what follows it is looked for.
		term = strings.TrimSuffix(term[strings.LastIndexByte(term, '\'')+1:], "*")
		var key uint32
		for i := range sieveKeyBytes {
			key = shiftIn(key, term[i])
		}
		s.marked[slot(key)], s.terms[key] = true, append(s.terms[key], term)
	}
	return s
}

func (s *sieve) mayHold(text string) bool {
	var key uint32
	for i := range len(text) {
		if key = shiftIn(key, text[i]); s.marked[slot(key)] && s.startsWithTerm(text[max(0, i+1-sieveKeyBytes):], key) {
			return true
		}
	}
	return false
}

func (s *sieve) startsWithTerm(text string, key uint32) bool {
	return slices.ContainsFunc(s.terms[key], func(term string) bool {
		return len(text) >= len(term) && strings.EqualFold(text[:len(term)], term)
	})
}

func shiftIn(key uint32, c byte) uint32 { return key<<8 | uint32(c|0x20) }

func slot(key uint32) uint16 { return uint16(key * 0x9e3779b1 >> 16) }
