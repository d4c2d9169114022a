package phrase

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Phrase is something to look for in a text.
type Phrase struct {
	source string
	tokens []token
	// terms are what must all be found: single tokens, or short runs of Chinese characters.
	terms   [][]token
	negated bool
	// direction is up or down, if the phrase has one.
	direction string
	factual   bool
	// spellings are the same phrase with its date written in other ways.
	spellings []*Phrase
}

// Compile prepares a phrase for searching.
func Compile(source string) *Phrase {
	p := compile(source)
	for _, t := range p.tokens {
		if t.kind != identifier {
			continue
		}
		if date, err := time.Parse(time.DateOnly, t.text); err == nil {
			for _, layout := range []string{"January 2, 2006", "Jan 2, 2006", "2006年1月2日", "2006/01/02", "2006/1/2"} {
				p.spellings = append(p.spellings, compile(strings.Replace(source, t.text, date.Format(layout), 1)))
			}
		}
	}
	return p
}

func compile(source string) *Phrase {
	p := &Phrase{source: source, tokens: Read(source).tokens, factual: hasName(source)}
	for i := 0; i < len(p.tokens); {
		t, length := p.tokens[i], 1
		switch t.kind {
		case negation, denial:
			p.negated = true
			i++
			continue
		case han:
			length = hanTerm(p.tokens[i:])
		case direction:
			p.direction = t.text
		default:
			p.factual = p.factual || t.kind == identifier || t.kind == number && !t.weak
		}
		p.terms = append(p.terms, p.tokens[i:i+length])
		i += length
	}
	return p
}

// hanTerm is the length of the first word of a run of characters. Most Chinese words have two.
func hanTerm(tokens []token) int {
	length := 1
	for length < min(4, len(tokens)) && tokens[length].kind == han && !tokens[length].first {
		length++
	}
	if length == 4 {
		return 2
	}
	return length
}

// hasName looks for a capital that the start of a sentence does not explain.
func hasName(source string) bool {
	words := strings.FieldsFunc(source, func(c rune) bool { return !isWordRune(c) })
	for i, w := range words {
		switch capital := strings.LastIndexFunc(w, unicode.IsUpper); {
		case capital < 0 || w == "I":
		case capital > 0 || i > 0 || len(words) == 1:
			return true
		}
	}
	return false
}

// Factual reports whether the phrase holds a number, an identifier or a
// capitalised name. Any other phrase may be a concept, which an answer can
// convey in words that no rule foresees.
func (p *Phrase) Factual() bool { return p.factual }

// In reports whether the text says the phrase.
func (p *Phrase) In(text *Text) bool {
	if len(p.terms) == 0 {
		return text.HasExactly(p.source)
	}
	for first, last := range p.places(text) {
		if text.negatedAt(first, last, p.reach(text.tokens[first])) == p.negated {
			return true
		}
	}
	return slices.ContainsFunc(p.spellings, func(other *Phrase) bool { return other.In(text) })
}

// reach is how many words before the phrase a negation still applies to it. A
// thing that is only named is denied by the word just before it alone: "I
// cannot cancel order A1" does name A1.
func (p *Phrase) reach(first token) int {
	named := !slices.ContainsFunc(p.tokens, func(t token) bool { return t.kind != number && t.kind != identifier && (!t.capital || !p.factual) })
	if named || len(p.tokens) == 1 && first.determined {
		return 1
	}
	return 8
}

// Candidates lists the sentences that could mean the phrase in other words:
// those that agree with it in its numbers, its direction and being negated or not.
func (p *Phrase) Candidates(text *Text) []string {
	var sentences []string
	for rest := text.tokens; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(t token) bool { return t.sentence != rest[0].sentence })
		if end < 0 {
			end = len(rest)
		}
		if p.agrees(rest[:end]) {
			sentences = append(sentences, text.sentences[rest[0].sentence])
		}
		rest = rest[end:]
	}
	return sentences
}

func (p *Phrase) agrees(sentence []token) bool {
	for _, want := range p.tokens {
		if want.kind == number && !want.weak && !slices.ContainsFunc(sentence, func(got token) bool { return p.same(want, got) }) {
			return false
		}
	}
	return slices.ContainsFunc(sentence, token.negates) == p.negated && !slices.ContainsFunc(sentence, p.opposes)
}

func (t token) negates() bool { return t.kind == negation || t.kind == denial }

func (p *Phrase) opposes(t token) bool {
	return t.kind == direction && p.direction != "" && t.text != p.direction
}

func (p *Phrase) same(want, got token) bool {
	if want.kind != number || got.kind != number {
		return want.kind != number && got.kind != number && want.text == got.text
	}
	value := got.value
	if p.direction == down {
		value = math.Copysign(value, want.value) // "fell -23%" is loose, but no other number.
	}
	if math.Abs(value-want.value) > 1e-15*math.Abs(value) {
		return false
	}
	sameUnit := want.text == got.text || want.text == "" || got.text == "" && want.text != percent
	sameBound := want.bound == got.bound || want.bound == 0 && len(p.terms) == 1
	return sameUnit && sameBound && (p.direction == "" || want.level == got.level)
}

// HasExactly reports whether the text holds these very characters, apart from
// case, width and runs of spaces, and not as part of a longer word or number.
func (t *Text) HasExactly(wanted string) bool {
	if t.folded == "" {
		t.folded = fold(t.source)
	}
	wanted = fold(wanted)
	for from := 0; wanted != ""; from++ {
		at := strings.Index(t.folded[from:], wanted)
		if at < 0 {
			break
		}
		if from += at; !splitsWord(t.folded, from) && !splitsWord(t.folded, from+len(wanted)) {
			return true
		}
	}
	return false
}

func fold(text string) string {
	// Models write the hyphen of an id as a non-breaking one, which NFKC leaves as U+2010.
	text = strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text)), "\u2010", "-")
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "’", "'")), " ")
}

// splitsWord reports whether a cut at this offset falls inside a word or a number.
func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	separates := func(i int) bool {
		return i > 0 && i+1 < len(text) && (text[i] == '.' || text[i] == ',') && isDigit(text[i-1]) && isDigit(text[i+1])
	}
	return isWordRune(before) && isWordRune(after) || separates(at) || separates(at-1)
}
