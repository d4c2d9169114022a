// Package phrase finds a phrase in English or Chinese text by word rules. It
// forgives case, width, spacing, inflection, hedges and small rewordings, and
// never another number, a negation or the opposite direction.
package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	word kind = iota
	han
	number
	// identifier is compared as written: A1, 2026-03-01, ann@example.com.
	identifier
	direction
	negation
	// denial negates what comes before it as well: "… is not true".
	denial
	filler
	// The rest steer the reader and never become tokens.
	joiner
	bound
	plain
)

type token struct {
	// text is a word's stem, a direction's sign or a number's unit.
	text  string
	value float64
	// A negation's scope ends with its clause, and also at a colon.
	sentence, clause, scope int32
	kind                    kind
	// bound is +1 after "more than" and -1 after "less than".
	bound int8
	// level marks a number that something moved to or from, not by.
	level bool
	// weak marks a number that is often no count, as in "the one you chose",
	// and a negation that covers only the next word, as "without" does.
	weak bool
	// determined marks a word after "the" or "your".
	determined bool
	capital    bool
	// first marks a token that follows a space or a dropped word.
	first bool
}

// Text is text that has been read once, to be searched for many phrases.
type Text struct {
	source    string
	tokens    []token
	sentences []string
	folded    string
}

// Sentences are the text's sentences, as written.
func (t *Text) Sentences() []string { return t.sentences }

// Read splits text into words, numbers and sentences.
func Read(source string) *Text {
	r := reader{text: norm.NFKC.String(source)}
	r.tokens = make([]token, 0, len(source)/8)
	for r.at < len(r.text) {
		r.next()
	}
	r.endSentence()
	settleDirections(r.tokens)
	return &Text{source: r.text, tokens: r.tokens, sentences: r.sentences}
}

// Numbers lists the numbers that the text states and does not deny.
func (t *Text) Numbers() []float64 {
	var values []float64
	for i, token := range t.tokens {
		if token.kind == number && !t.negatedAt(i, i, 1) {
			values = append(values, token.value)
		}
	}
	return values
}

type reader struct {
	text      string
	at        int
	tokens    []token
	sentences []string
	// start is where the sentence began.
	start         int
	clause, scope int32
	// pending holds what the words just dropped say of the next token.
	pending token
	// currency is a sign that waits for its number.
	currency string
}

func (r *reader) emit(t token) {
	t.sentence, t.clause, t.scope = int32(len(r.sentences)), r.clause, r.scope
	t.bound, t.level, t.determined, t.first = r.pending.bound, r.pending.level, r.pending.determined, r.pending.first
	r.tokens, r.pending, r.currency = append(r.tokens, t), token{}, ""
}

func (r *reader) endClause() {
	r.clause, r.scope, r.pending, r.currency = r.clause+1, r.scope+1, token{first: true}, ""
}

func (r *reader) endSentence() {
	if sentence := strings.TrimSpace(r.text[r.start:r.at]); sentence != "" {
		r.sentences = append(r.sentences, sentence)
	}
	r.start = r.at
	r.endClause()
}

func (r *reader) next() {
	c, size := utf8.DecodeRuneInString(r.text[r.at:])
	switch {
	case isHan(c):
		r.readHan(size)
	case isWordRune(c):
		r.readWord()
	case c == '.' && r.startsFraction():
		start := r.at
		r.at = wordEnd(r.text, start+1)
		r.readDigits(start)
	default:
		r.at += size
		r.readMark(c)
	}
}

// startsFraction tells the point of ".5" from a full stop.
func (r *reader) startsFraction() bool {
	return r.at+1 < len(r.text) && isDigit(r.text[r.at+1]) && (r.at == 0 || r.text[r.at-1] == ' ' || r.text[r.at-1] == '$')
}

func (r *reader) readMark(c rune) {
	r.pending.first = true
	switch c {
	case '\n':
		// A label's value may stand on the next line.
		if !strings.HasSuffix(strings.TrimRight(r.text[max(0, r.at-16):r.at], "\r\n *"), ":") {
			r.endSentence()
		}
	case '.', '!', '?', '。':
		r.endSentence()
	case ',', ';', '、', '—':
		r.endClause()
	case ':', '(', ')', '|':
		r.scope++
	case '$', '¥', '€', '£':
		r.currency = lexicon().units[string(c)]
	case '↑':
		r.emit(token{kind: direction, text: up})
	case '↓':
		r.emit(token{kind: direction, text: down})
	}
}

func isHan(c rune) bool { return c >= 0x2e80 && unicode.Is(unicode.Han, c) }

func isWordRune(c rune) bool {
	return (unicode.IsLetter(c) || unicode.IsDigit(c) || c >= 0x300 && unicode.IsMark(c)) && !isHan(c)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// readHan takes the longest known word, or else one character.
func (r *reader) readHan(size int) {
	rest := r.text[r.at:]
	for length := min(longestHan*3, len(rest)/3*3); length > 0; length -= 3 {
		entry, known := lexicon().entries[rest[:length]]
		if !known {
			continue
		}
		r.at += length
		if entry.kind != plain {
			r.apply(entry)
			return
		}
		for _, c := range rest[:length] {
			r.emit(token{kind: han, text: string(c)})
		}
		return
	}
	if !r.readHanNumber() {
		r.at += size
		r.emit(token{kind: han, text: rest[:size]})
	}
}

func (r *reader) apply(e entry) {
	switch e.kind {
	case joiner:
		r.endClause()
	case bound:
		r.pending.bound = e.bound
	case filler:
		r.pending.first = true
		r.pending.level = r.pending.level || e.level
		r.pending.determined = e.determined
	default:
		r.emit(token{kind: e.kind, text: e.text, weak: e.weak})
	}
}

// wordEnd finds the end of the word at start. Marks that hold an identifier or a number together are inside it.
func wordEnd(text string, start int) int {
	end := start
	for end < len(text) {
		c, size := utf8.DecodeRuneInString(text[end:])
		if !isWordRune(c) && (end == start || !joins(text, start, end, c, size)) {
			break
		}
		end += size
	}
	return end
}

func joins(text string, start, at int, mark rune, size int) bool {
	next, _ := utf8.DecodeRuneInString(text[at+size:])
	if !isWordRune(next) {
		return false
	}
	digitBefore, digitAfter := isDigit(text[at-1]), unicode.IsDigit(next)
	switch mark {
	case '_', '@', '\'', '’':
		return true
	case '.':
		return digitBefore || !unicode.IsUpper(next)
	case ':':
		return digitBefore && digitAfter
	case '/':
		// 3/14 may be a date, but the rating 4.5/5 states 4.5.
		return digitBefore && digitAfter && strings.Count(text[start:at], ".") != 1
	case ',':
		group := text[at+1 : min(at+5, len(text))]
		return digitBefore && isDigit(text[start]) && len(group)-len(strings.TrimLeft(group, "0123456789")) == 3
	case '-':
		// SKU-7 and 2026-03-01 are one thing; 30-day and 3-5 are two.
		return digitAfter && (!isDigit(text[start]) || at-start >= 3)
	}
	return false
}

func (r *reader) readWord() {
	start := r.at
	r.at = wordEnd(r.text, start)
	written := r.text[start:r.at]
	if isDigit(written[0]) && strings.Contains(written, ":") {
		// A date is apart from its time, and a time from its "am".
		if cut := strings.IndexAny(written, "TapAP"); cut > 0 {
			written, r.at = written[:cut], start+cut
		}
	}
	if isDigit(written[0]) && r.readDigits(start) {
		return
	}
	lower := strings.ReplaceAll(strings.ToLower(written), "’", "'")
	if strings.HasSuffix(lower, "n't") {
		lower = "not"
	} else if base, ending, found := strings.Cut(lower, "'"); found && len(ending) <= 2 {
		lower = base
	}
	if r.readKnown(lower) || r.readSpelled(start, lower) {
		return
	}
	if strings.ContainsAny(lower, "0123456789_@.") {
		r.emit(token{kind: identifier, text: lower})
		return
	}
	first, _ := utf8.DecodeRuneInString(written)
	r.emit(token{kind: word, text: stem(lower), capital: unicode.IsUpper(first)})
}

// peek returns the next word in lower case, if only a space or a hyphen comes before it.
func (r *reader) peek() (next string, end int) {
	start := r.at
	if start < len(r.text) && (r.text[start] == ' ' || r.text[start] == '-') {
		start++
	}
	end = wordEnd(r.text, start)
	return strings.ToLower(r.text[start:end]), end
}

// readKnown applies the lexicon's entry for a word, or for it and the next.
func (r *reader) readKnown(lower string) bool {
	words := lexicon()
	if words.opensPair[lower] {
		next, end := r.peek()
		if e, known := words.entries[lower+"+"+next]; known {
			r.at = end
			r.apply(e)
			return true
		}
	}
	if next := r.text[r.at:min(r.at+3, len(r.text))]; lower == "no" && strings.HasPrefix(next, ".") && strings.ContainsAny(next, "0123456789") {
		r.at++ // "No. 5" denies nothing.
		return true
	}
	if lower == "approx" && strings.HasPrefix(r.text[r.at:], ".") {
		r.at++
	}
	if unit := words.units[lower]; len(lower) == 3 && isCurrency(unit) {
		r.currency = unit
		next, _ := r.peek()
		return next != "" && isDigit(next[0])
	}
	e, known := words.entries[lower]
	if known {
		r.apply(e)
	}
	return known
}

// settleDirections keeps "up" and "down" as directions only beside a number, unlike in "look up".
func settleDirections(tokens []token) {
	beside := func(i, j int) bool {
		return j >= 0 && j < len(tokens) && tokens[j].kind == number && tokens[j].clause == tokens[i].clause
	}
	for i := range tokens {
		if t := &tokens[i]; t.kind == direction && t.weak && !beside(i, i-1) && !beside(i, i+1) {
			t.kind = word
		}
	}
}
