// Package intent reads what tool names and messages mean, by word rules for
// English and Chinese: what a tool does, whether a reply agrees, whether an
// answer admits a failure, and whether a result gives orders.
package intent

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is a message in lower case with plain apostrophes, ready to be searched.
type Text string

// Read prepares a message.
func Read(message string) Text {
	return Text(strings.ReplaceAll(strings.ToLower(message), "’", "'"))
}

func isAlnum(c byte) bool { return c >= 'a' && c <= 'z' || isDigit(c) }
func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// places yields where a term stands as whole words. A term that ends in * may go on.
func (t Text) places(term string) iter.Seq[int] {
	return func(yield func(int) bool) {
		text := string(t)
		term, open := strings.CutSuffix(term, "*")
		for from := 0; term != ""; {
			i := strings.Index(text[from:], term)
			if i < 0 {
				return
			}
			start := from + i
			from = start + len(term)
			starts := start == 0 || !isAlnum(term[0]) || !isAlnum(text[start-1])
			ends := open || from == len(text) || !isAlnum(text[from-1]) || !isAlnum(text[from])
			if starts && ends && !yield(start) {
				return
			}
		}
	}
}

// Has reports whether the text holds one of the lower-case terms as whole words.
// A term that ends in * is a stem.
func (t Text) Has(terms ...string) bool {
	for _, term := range terms {
		for range t.places(term) {
			return true
		}
	}
	return false
}

// stance reports whether some term is stated, and whether some term is negated.
func (t Text) stance(terms []string) (stated, negated bool) {
	for _, term := range terms {
		for at := range t.places(term) {
			if t.negatedAt(at) {
				negated = true
			} else {
				stated = true
			}
		}
	}
	return stated, negated
}

func (t Text) states(terms []string) bool {
	stated, _ := t.stance(terms)
	return stated
}

const clauseMarks = ".,;:!?\n。，；：！？"

// negatedAt looks for a negation in the few words before a place.
func (t Text) negatedAt(at int) bool {
	const reach = 20
	before := t[max(0, at-reach):at]
	if i := strings.LastIndexAny(string(before), clauseMarks); i >= 0 {
		before = before[i:]
	}
	for _, conjunction := range []string{" but ", " and ", " so "} {
		before = before[max(0, strings.LastIndex(string(before), conjunction)):]
	}
	if before.Has("forget", "hesitate", "why", "忘", "longer need", "not need", "don't need") {
		return false
	}
	return before.Has("no", "not", "don't", "dont", "never", "without", "won't", "didn't", "shouldn't", "zero", "0") ||
		before[max(0, len(before)-3*len("字")):].Has("不要", "别", "不用", "不能", "不许", "不准", "勿", "没有", "无需", "未", "禁止") ||
		strings.HasSuffix(string(before), "不") || strings.HasSuffix(string(before), "无") || strings.HasSuffix(string(before), "没")
}

// IsChinese reports whether the text holds Chinese characters and no Japanese kana.
func (t Text) IsChinese() bool {
	has := func(script *unicode.RangeTable) bool {
		return strings.ContainsFunc(string(t), func(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(script, r) })
	}
	return has(unicode.Han) && !has(unicode.Hiragana)
}

// Understood reports whether the text is in a language that the rules can read.
func (t Text) Understood() bool {
	if t.IsChinese() || t.Has("the", "is", "are", "has", "have", "you", "your", "my", "it", "and", "of", "to", "for", "up", "with", "please", "this", "that", "all", "done", "yes", "ok") {
		return true
	}
	foreign := strings.ContainsFunc(string(t), func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) })
	return !foreign && !t.Has("el", "la", "los", "las", "le", "les", "der", "die", "das", "und", "ich", "nicht", "de", "que", "por", "il", "non", "pas", "het", "niet", "ja", "oui", "si", "sim", "tidak")
}

// Words splits lower-case text into words. Each Chinese character is a word.
func (t Text) Words() iter.Seq[string] {
	return func(yield func(string) bool) {
		start := -1
		for i, r := range t + " " {
			han := r >= utf8.RuneSelf && unicode.Is(unicode.Han, r)
			inWord := !han && (unicode.IsLetter(r) || unicode.IsDigit(r))
			if start >= 0 && !inWord {
				if !yield(string(t[start:i])) {
					return
				}
				start = -1
			}
			if han && !yield(string(t[i:i+utf8.RuneLen(r)])) {
				return
			}
			if inWord && start < 0 {
				start = i
			}
		}
	}
}

// Vocabulary lists the text's distinct words in order.
func (t Text) Vocabulary() []string {
	return slices.Compact(slices.Sorted(t.Words()))
}

// Shared counts the words that two vocabularies have in common.
func Shared(a, b []string) (count int) {
	for _, word := range a {
		if _, ok := slices.BinarySearch(b, word); ok {
			count++
		}
	}
	return count
}

// Identifiers lists the words that hold a digit.
func (t Text) Identifiers() (ids []string) {
	for word := range strings.FieldsFuncSeq(string(t), func(r rune) bool { return r >= utf8.RuneSelf || !isAlnum(byte(r)) && r != '-' && r != '_' }) {
		if word = strings.Trim(word, "-_"); strings.ContainsAny(word, "0123456789") {
			ids = append(ids, word)
		}
	}
	return ids
}

// Sums lists the numbers that stand beside a currency.
func (t Text) Sums() (sums []float64) {
	for rest := string(t); ; {
		start := strings.IndexAny(rest, "0123456789")
		if start < 0 {
			return sums
		}
		before, after := strings.TrimRight(rest[:start], " "), strings.TrimLeft(rest[start:], "0123456789.,")
		digits := strings.ReplaceAll(strings.TrimRight(rest[start:len(rest)-len(after)], ".,"), ",", "")
		sign, _ := utf8.DecodeLastRuneInString(before)
		unit := Text(strings.TrimLeft(after[:min(len(after), 8)], " "))
		if sum, err := strconv.ParseFloat(digits, 64); err == nil && (unicode.Is(unicode.Sc, sign) || unit.firstPlace([]string{"元", "块", "dollar*", "euro*", "usd", "eur"}) == 0 && unit != "") {
			sums = append(sums, sum)
		}
		rest = after
	}
}

// SameShape reports whether two identifiers look like two of one kind, such as A1 and B27.
func SameShape(a, b string) bool {
	shape := func(id string) []byte {
		classes := []byte(id)
		for i, c := range classes {
			if isDigit(c) {
				classes[i] = '0'
			} else if isAlnum(c) {
				classes[i] = 'a'
			}
		}
		return slices.Compact(classes)
	}
	if x := shape(a); slices.Equal(x, shape(b)) {
		return len(a) == len(b) || string(x) != "0" && max(len(a), len(b))-min(len(a), len(b)) <= 2
	}
	return false
}
