package store

import (
	"database/sql/driver"
	"encoding/binary"
	"encoding/json"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"modernc.org/sqlite"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Runs are saved far more often than they are searched, so there is no inverted
// index to keep up. Each run has the sorted hashes of its words, and a search
// probes those lists from the newest run back. The hash is part of the schema.
const (
	hashSize  = 4
	fnvOffset = 2166136261
	fnvPrime  = 16777619
)

// wordSet gathers the hashes of words.
type wordSet struct {
	hashes []uint32
	// recent drops most repeats before they are sorted.
	recent [4096]uint32
	packed []byte
}

// index hashes a run's labels, conversation and findings. System prompts and
// tool definitions are left out, as they would match every run of an agent.
// The result is valid until the next call.
func (w *wordSet) index(doc *scoring.Document) []byte {
	w.add(doc.ID, doc.TraceID, doc.ConversationID, doc.Agent, doc.AgentVersion, doc.Task, doc.Variant, doc.Output)
	w.addMessages(doc.Context)
	for i := range doc.Steps {
		s := &doc.Steps[i]
		w.add(s.Error, s.ErrorType, s.Model, s.Text, s.Reasoning, s.Name)
		w.addMessages(s.Input)
		w.addJSON(string(s.Arguments))
		w.addJSON(s.Result)
	}
	card := &doc.Scorecard
	for i := range card.Findings {
		w.add(card.Findings[i].Kind, card.Findings[i].Message, string(card.Findings[i].Cause))
	}
	if card.Diagnosis != nil {
		w.add(card.Diagnosis.Summary, string(card.Diagnosis.Cause))
	}
	if card.Task != nil {
		w.add(card.Task.Name)
	}
	return w.pack()
}

func (w *wordSet) addMessages(messages []step.Message) {
	for _, message := range messages {
		if !isPrompt(message) {
			w.add(message.Text)
		}
	}
}

// addJSON adds a text that may be JSON, whose escapes would hide words: Python writes Chinese as \uXXXX.
func (w *wordSet) addJSON(text string) {
	if !strings.Contains(text, `\`) || !json.Valid([]byte(text)) {
		w.add(text)
		return
	}
	for {
		before, _, found := strings.Cut(text, `"`)
		w.add(before)
		if !found {
			return
		}
		literal := gjson.Parse(text[len(before):])
		w.add(literal.Str)
		text = text[len(before)+len(literal.Raw):]
	}
}

func (w *wordSet) add(texts ...string) {
	for _, text := range texts {
		w.addText(text)
	}
}

// addText hashes each stretch of letters and digits, in lower case. Scripts
// that have no spaces give each character, and each pair of neighbours.
func (w *wordSet) addText(text string) {
	word, previous := uint32(fnvOffset), uint32(fnvOffset)
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			word, previous = mix(word, r), fnvOffset
		case r >= utf8.RuneSelf && isUnspaced(r):
			w.put(word)
			w.put(mix(previous, r))
			word, previous = fnvOffset, mix(fnvOffset, r)
			w.put(previous)
		case 'A' <= r && r <= 'Z', r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			word, previous = mix(word, unicode.ToLower(r)), fnvOffset
		default:
			w.put(word)
			word, previous = fnvOffset, fnvOffset
		}
	}
	w.put(word)
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// mix is a round of FNV-1a over a whole rune, with a shift that carries the high bits down.
func mix(hash uint32, r rune) uint32 {
	hash = (hash ^ uint32(r)) * fnvPrime //nolint:gosec // Runes are not negative.
	return hash ^ hash>>15
}

func (w *wordSet) put(hash uint32) {
	if slot := &w.recent[hash%uint32(len(w.recent))]; hash != fnvOffset && *slot != hash {
		*slot = hash
		w.hashes = append(w.hashes, hash)
	}
}

// pack empties the set into a sorted list.
func (w *wordSet) pack() []byte {
	slices.Sort(w.hashes)
	w.packed = slices.Grow(w.packed[:0], hashSize) // Never nil, which would be NULL.
	for _, hash := range slices.Compact(w.hashes) {
		w.packed = binary.BigEndian.AppendUint32(w.packed, hash)
		w.recent[hash%uint32(len(w.recent))] = 0
	}
	w.hashes = w.hashes[:0]
	return w.packed
}

// queryWords gives the hashes that a run must have to match a search.
func queryWords(query string) []byte {
	var w wordSet
	w.add(query)
	return w.pack()
}

// hasWords reports whether the sorted list have holds every hash in want.
func hasWords(have, want []byte) bool {
	for ; len(want) >= hashSize; want = want[hashSize:] {
		hash := binary.BigEndian.Uint32(want)
		at := func(i int) uint32 { return binary.BigEndian.Uint32(have[i*hashSize:]) }
		count := len(have) / hashSize
		if i := sort.Search(count, func(i int) bool { return at(i) >= hash }); i == count || at(i) != hash {
			return false
		}
	}
	return true
}

// registerSearch makes hasWords callable from SQL.
var registerSearch = sync.OnceValue(func() error {
	return sqlite.RegisterFunction("wirescore_has_words", &sqlite.FunctionImpl{
		NArgs: 2, Deterministic: true, VolatileArgs: true,
		Scalar: func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			have, _ := args[0].([]byte)
			want, _ := args[1].([]byte)
			return hasWords(have, want), nil
		},
	})
})
