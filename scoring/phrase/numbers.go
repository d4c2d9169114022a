package phrase

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// mostDigits is as many as a float64 holds exactly. A longer number is an identifier.
const mostDigits = 15

// readDigits reads the word at start as a number, if it is one.
func (r *reader) readDigits(start int) bool {
	written := r.text[start:r.at]
	digits := written[:len(written)-len(strings.TrimLeft(written, "0123456789.,"))]
	suffix := strings.ToLower(written[len(digits):])
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	padded := len(digits) > 2 && digits[0] == '0' && digits[1] != '.'
	if err != nil || padded || len(digits)-strings.Count(digits, ",") > mostDigits && !strings.Contains(digits, ".") {
		return false
	}
	switch words := lexicon(); {
	case suffix == "":
		if r.isListMarker(start) {
			r.at++
			return true
		}
	case suffix == "m" && r.currency != "":
		value *= 1e6
	case suffix == "st", suffix == "nd", suffix == "rd", suffix == "th":
	case words.scales[suffix] > 0 || words.units[suffix] != "" || words.measures[suffix]:
		r.at = start + len(digits)
	default:
		return false
	}
	sign := r.signBefore(start)
	if sign == down {
		value = -value
	}
	// A signed percentage is a change: "+12%" says "rose 12%".
	if sign != "" && strings.HasPrefix(r.text[r.at:], percent) {
		r.emit(token{kind: direction, text: sign})
	}
	r.finishNumber(token{value: value})
	return true
}

// isListMarker tells the "2." that opens a line of a list from a number that is stated.
func (r *reader) isListMarker(start int) bool {
	rest := r.text[r.at:]
	if r.at-start > 2 || !strings.HasPrefix(rest, ". ") && !strings.HasPrefix(rest, ") ") && !strings.HasPrefix(rest, "、") {
		return false
	}
	_, size := utf8.DecodeRuneInString(rest)
	item := strings.TrimLeft(rest[size:], " \t\r")
	if item == "" || item[0] == '\n' {
		return false
	}
	before := strings.TrimRight(r.text[:start], " *#")
	return strings.HasSuffix(before, "\n") || before == "" && r.text[start:r.at] == "1" && strings.Contains(strings.TrimSpace(item), "\n")
}

// signBefore is up for a plus and down for a minus. The dash of a range is neither.
func (r *reader) signBefore(start int) string {
	before := strings.TrimRight(r.text[:start], "$¥€£")
	mark, size := utf8.DecodeLastRuneInString(before)
	previous, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
	switch {
	case isWordRune(previous) || previous == '-' || previous == '%':
	case mark == '-' || mark == '−':
		return down
	case mark == '+':
		return up
	}
	return ""
}

// finishNumber takes the scale and the unit that follow a number.
func (r *reader) finishNumber(t token) {
	words := lexicon()
	for {
		scale, end := following(r, words.scales)
		if scale == 0 {
			break
		}
		t.value, t.weak, r.at = t.value*scale, false, end
	}
	if rest, ok := strings.CutPrefix(r.text[r.at:], " per cent"); ok {
		t.text, r.at = percent, len(r.text)-len(rest)
	} else if unit, end := following(r, words.units); unit != "" {
		t.text, r.at = unit, end
	}
	t.kind, t.text = number, cmp.Or(t.text, r.currency)
	r.emit(t)
}

// following looks up the word, sign or Chinese characters that come next.
func following[V any](r *reader, table map[string]V) (value V, end int) {
	if next, end := r.peek(); next != "" {
		return table[next], end
	}
	rest := strings.TrimPrefix(strings.TrimLeft(r.text[r.at:], "*"), " ")
	for _, length := range [...]int{12, 9, 6, 3, 1} {
		if found, ok := table[rest[:min(length, len(rest))]]; ok && rest[0] != '$' {
			return found, len(r.text) - len(rest) + min(length, len(rest))
		}
	}
	return value, r.at
}

// readSpelled reads a number in English words, such as "two hundred and forty-one".
func (r *reader) readSpelled(start int, lower string) bool {
	words := lexicon()
	group, ok := words.numerals[lower]
	if !ok {
		return false
	}
	total, room := 0.0, roomAfter(group)
	for {
		resume := r.at
		next, end := r.peek()
		if next == "and" && room >= 100 {
			r.at = end
			next, end = r.peek()
		}
		if value, ok := words.numerals[next]; ok && value < room {
			group, room = group+value, roomAfter(value)
		} else if next == "hundred" {
			group, room = group*100, 100
		} else if scale := words.scales[next]; scale > 0 {
			total, group, room = total+group*scale, 0, scale
		} else {
			r.at = resume
			break
		}
		r.at = end
	}
	r.finishNumber(token{value: total + group, weak: r.at-start == len("one") && group == 1})
	return true
}

// roomAfter is what the next word must stay under to continue a number: "twenty one", but not "one two".
func roomAfter(value float64) float64 {
	if value >= 20 {
		return 10
	}
	return 0
}

// readHanNumber reads Chinese numerals. A lone one counts only before a unit or by itself, since many words hold one.
func (r *reader) readHanNumber() bool {
	start := r.at
	rest, isPercent := strings.CutPrefix(r.text[start:], "百分之")
	if isPercent && rest != "" && isDigit(rest[0]) {
		r.at, r.currency = len(r.text)-len(rest), percent
		return true
	}
	value, length := hanValue(rest)
	if length == 0 {
		return false
	}
	r.at = len(r.text) - len(rest) + length
	if unit, _ := following(r, lexicon().units); isPercent {
		r.currency = percent
	} else if next, _ := utf8.DecodeRuneInString(rest[length:]); unit == "" && length == 3 && (isHan(next) || !r.pending.first) {
		r.at = start
		return false
	}
	r.finishNumber(token{value: value, weak: rest[:length] == "一"})
	return true
}

func hanValue(text string) (value float64, length int) {
	words := lexicon()
	var section, digit, place, decimal float64
	for ; length+3 <= len(text); length += 3 {
		c := text[length : length+3]
		d, isNumeral := words.numerals[c]
		scale := words.scales[c]
		switch {
		case isNumeral && decimal > 0:
			digit, decimal = digit+d*decimal, decimal/10
		case isNumeral:
			if digit = digit*10 + d; d == 0 {
				place = 0
			}
		case c == "点" && length > 0 && decimal == 0 && startsWithNumeral(text[length+3:]):
			decimal, place = 0.1, 0
		case scale >= 1e4 && length > 0 && decimal == 0:
			value, section, digit, place = value+(section+digit)*scale, 0, 0, scale
		case c == "十", scale > 0 && length > 0 && decimal == 0:
			place = cmp.Or(scale, 10)
			section, digit = section+max(digit, 1)*place, 0
		default:
			return value + section + digit*max(1, place/10), length
		}
	}
	// A last digit stands one place below the one before it: 一万二 is 12000.
	return value + section + digit*max(1, place/10), length
}

func startsWithNumeral(text string) bool {
	_, ok := lexicon().numerals[text[:min(3, len(text))]]
	return ok
}

func isCurrency(unit string) bool {
	return unit == "usd" || unit == "cny" || unit == "eur" || unit == "gbp"
}
