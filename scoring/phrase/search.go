package phrase

import (
	"iter"
	"slices"
	"strings"
)

// places yields the first and last token of each stretch that has all the phrase's terms.
func (p *Phrase) places(text *Text) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		s := search{Phrase: p, text: text.tokens, found: make([]int, len(p.terms))}
		for first := range text.tokens {
			if last, ok := s.from(first); ok && s.orderKeepsMeaning(last) && !yield(first, last) {
				return
			}
		}
	}
}

type search struct {
	*Phrase
	text []token
	// found holds each term's position in the text, or -1.
	found []int
}

// from collects the terms that start at first, past a few other words.
func (s *search) from(first int) (last int, ok bool) {
	for i := range s.found {
		s.found[i] = -1
	}
	// Gaps are counted in Chinese characters, of which a word is two.
	slack := 4
	if s.factual {
		slack = 10
	}
	previous, stray := -1, false
	for at, missing := first, len(s.terms); at < len(s.text); {
		t := s.text[at]
		if at > first && t.clause != s.text[at-1].clause {
			stray = false
		}
		if term := s.termAt(at); term >= 0 {
			if previous >= 0 && !s.mayFollow(previous, term, at, stray) {
				break
			}
			s.found[term], previous, stray = at, term, false
			at += len(s.terms[term])
			if missing--; missing == 0 {
				return at - 1, true
			}
			continue
		}
		if slack--; t.kind != han {
			slack--
		}
		if at == first || slack < 0 || s.rivals(t) {
			break
		}
		at, stray = at+1, stray || !t.negates()
	}
	return 0, false
}

func (s *search) termAt(at int) int {
	for i, term := range s.terms {
		if end := at + len(term); s.found[i] < 0 && end <= len(s.text) && slices.EqualFunc(term, s.text[at:end], s.same) &&
			s.text[end-1].clause == s.text[at].clause {
			return i
		}
	}
	return -1
}

// mayFollow lets the phrase run on into the next clause only in its own order,
// and only if that clause has not turned to something else.
func (s *search) mayFollow(previous, term, at int, stray bool) bool {
	before, here := s.text[s.found[previous]], s.text[at]
	if before.sentence != here.sentence && s.terms[previous][0].sentence == s.terms[term][0].sentence {
		return false
	}
	return before.clause == here.clause || term > previous && !stray
}

// rivals reports whether a token stands where one of the phrase's facts should.
func (s *search) rivals(t token) bool {
	if t.capital && len(s.tokens) > 1 && !slices.ContainsFunc(s.tokens, func(own token) bool { return !own.capital }) {
		return true // "Alice Li met Bob Wong" is not Alice Wong.
	}
	return s.opposes(t) || slices.ContainsFunc(s.tokens, func(own token) bool {
		return own.kind == t.kind && (t.kind == identifier || t.kind == number && !t.weak && (own.text == t.text || own.text == "" && !isDate(t)))
	})
}

func isDate(t token) bool { return t.text == "年" || t.text == "月" }

// orderKeepsMeaning allows "a 23% drop" for "fell 23%", but not "Bob paid Alice" for "Alice paid Bob".
func (s *search) orderKeepsMeaning(last int) bool {
	if slices.IsSorted(s.found) {
		return true
	}
	var numbers, names, words []int
	for i, term := range s.terms {
		switch t := term[0]; {
		case t.kind == number:
			numbers = append(numbers, s.found[i])
		case t.kind == identifier || t.capital:
			names = append(names, s.found[i])
		case t.kind != direction:
			words = append(words, s.found[i])
		}
	}
	// In "praise 42 complaints 3", complaints has a number of its own.
	if next := last + 1; next < len(s.text) && s.text[last].kind != number && s.text[next].clause == s.text[last].clause &&
		s.text[next].kind == number && s.rivals(s.text[next]) {
		return false
	}
	return slices.IsSorted(numbers) && slices.IsSorted(names) && (len(words) <= 2 || slices.IsSorted(words))
}

// negatedAt reports whether a stretch is denied: from inside, by one of the
// words just before it, by "is not true" after it, or by a "no" to its question.
func (t *Text) negatedAt(first, last, reach int) bool {
	if slices.ContainsFunc(t.tokens[first:last+1], token.negates) {
		return true
	}
	for i := first - 1; i >= max(0, first-reach) && t.tokens[i].scope == t.tokens[first].scope; i-- {
		// A Chinese word is two characters, and an adverb may come between.
		if before := t.tokens[i]; before.negates() && (!before.weak || first-i == 1 || first-i <= 3 && t.tokens[i+1].kind == han) {
			return true
		}
	}
	end := t.tokens[last]
	for i := last + 1; i < min(len(t.tokens), last+2+reach); i++ {
		next := t.tokens[i]
		if next.sentence != end.sentence {
			return next.negates() && strings.HasSuffix(t.sentences[end.sentence], "?") && (i+1 == len(t.tokens) || t.tokens[i+1].clause != next.clause)
		}
		if next.kind == denial && next.clause == end.clause {
			return true
		}
	}
	return false
}
