package personal

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// Replacer puts placeholders where the details that a [Finder] found were.
type Replacer struct {
	// literals and names map details in lower case to placeholders. Names are single words.
	literals, names map[string]string
	anyLiteral      *regexp.Regexp
	// numbers gives each detail of a kind its number, however it was written.
	numbers [kinds]map[string]int
}

var notNames = strings.Fields("mr mrs ms dr the of and usr cus cust acct id")

// Replacer ends the search.
func (f *Finder) Replacer() *Replacer {
	fields := slices.DeleteFunc(slices.Clone(f.found), func(d detail) bool { return d.kind != address })
	known := func(text string) bool {
		return slices.ContainsFunc(fields, func(d detail) bool { return strings.Contains(text, d.text) })
	}
	read := map[string]bool{}
	for _, text := range f.prose {
		if !read[text] {
			read[text] = true
			f.readProse(text, known)
		}
	}
	r := &Replacer{literals: map[string]string{}, names: map[string]string{}}
	for _, d := range f.found {
		r.add(d)
	}
	literals := slices.SortedFunc(maps.Keys(r.literals), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	if len(literals) > 0 {
		r.anyLiteral = regexp.MustCompile("(?i)" + strings.Join(literals, "|"))
	}
	return r
}

func (r *Replacer) add(d detail) {
	lower := strings.ToLower(strings.ToValidUTF8(d.text, "\uFFFD"))
	words := compiled().word.FindAllString(lower, -1)
	if d.kind == name && len(words) > 0 && !strings.ContainsFunc(lower, isHan) {
		for _, word := range words {
			if len(word) > 1 && !slices.Contains(notNames, word) && compiled().person.FindString(word) != word {
				r.names[word] = placeholder(name, r.number(name, word), word)
			}
		}
		return
	}
	if r.literals[lower] != "" {
		return
	}
	identity, digits := lower, digitsOf(lower)
	switch d.kind {
	case phone:
		identity = digits[max(len(digits)-10, 0):]
	case card, document:
		identity = digits
	}
	standIn := placeholder(d.kind, r.number(d.kind, identity), d.text)
	r.literals[lower] = standIn
	// The same number may be written elsewhere without its separators or country code.
	if bare := digitsOf(standIn); identity != lower && len(identity) >= 9 && len(bare) >= len(digits) {
		for _, length := range []int{len(digits), min(len(digits), len(identity)+1), len(identity)} {
			short := digits[len(digits)-length:]
			r.literals[short] = cmp.Or(r.literals[short], bare[len(bare)-length:])
		}
	}
}

func (r *Replacer) number(k kind, identity string) int {
	if r.numbers[k] == nil {
		r.numbers[k] = map[string]int{}
	}
	r.numbers[k][identity] = cmp.Or(r.numbers[k][identity], len(r.numbers[k])+1)
	return r.numbers[k][identity]
}

// Summary counts the details by kind.
func (r *Replacer) Summary() string {
	var counts []string
	for k, found := range r.numbers {
		if len(found) > 0 {
			counts = append(counts, fmt.Sprintf("%s %d", kindNames[k], len(found)))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "none found")
}

// Text replaces the details in prose or JSON. JSON stays valid, with its keys in order.
func (r *Replacer) Text(text string) string {
	if value, ok := structured(text); ok {
		return string(r.appendValue(nil, value))
	}
	return r.prose(text, true)
}

func (r *Replacer) appendValue(out []byte, value gjson.Result) []byte {
	switch value.Type {
	case gjson.String:
		return gjson.AppendJSONString(out, r.Text(value.Str))
	case gjson.JSON:
	default:
		replaced := r.prose(value.Raw, false)
		if value.Type == gjson.Number && !gjson.Valid(replaced) {
			return gjson.AppendJSONString(out, replaced)
		}
		return append(out, replaced...)
	}
	out = append(out, value.Raw[0])
	first := len(out)
	for key, item := range value.ForEach {
		if len(out) > first {
			out = append(out, ',')
		}
		if value.IsObject() {
			out = append(gjson.AppendJSONString(out, r.prose(key.Str, false)), ':')
		}
		out = r.appendValue(out, item)
	}
	// In ASCII, each closing bracket is two after its opening one.
	return append(out, value.Raw[0]+2)
}

// prose replaces literals, and names in the text between them. A value, unlike a key, may be a name in lower case.
func (r *Replacer) prose(text string, isValue bool) string {
	if standIn := r.names[text]; standIn != "" && isValue {
		return strings.ToLower(standIn)
	}
	var out strings.Builder
	done := 0
	if r.anyLiteral != nil {
		for _, at := range r.anyLiteral.FindAllStringIndex(text, -1) {
			if !insideNumber(text, at[0], at[1]) {
				out.WriteString(r.withoutNames(text[done:at[0]]))
				out.WriteString(cmp.Or(r.literals[strings.ToLower(text[at[0]:at[1]])], "placeholder"))
				done = at[1]
			}
		}
	}
	return out.String() + r.withoutNames(text[done:])
}

// withoutNames leaves "will" alone though someone is called Will, but not "will_smith" or "will88".
func (r *Replacer) withoutNames(text string) string {
	if len(r.names) == 0 {
		return text
	}
	words := compiled().word.FindAllStringIndex(text, -1)
	standIn := func(i int) string { return r.names[strings.ToLower(text[words[i][0]:words[i][1]])] }
	joined := func(i int) bool {
		return i >= 0 && i+1 < len(words) && words[i+1][0]-words[i][1] == 1 && standIn(i) != "" && standIn(i+1) != "" && standIn(i) != standIn(i+1)
	}
	var out strings.Builder
	done := 0
	for i, at := range words {
		word, replacement := text[at[0]:at[1]], standIn(i)
		numbered := strings.IndexFunc(strings.TrimPrefix(text[at[1]:min(at[1]+2, len(text))], "_"), isDigit) == 0
		switch {
		case replacement == "":
			continue
		case !strings.ContainsFunc(word, unicode.IsLower):
			replacement = strings.ToUpper(replacement)
		case strings.ContainsFunc(word, unicode.IsUpper):
		case joined(i-1) || joined(i) || numbered:
			replacement = strings.ToLower(replacement)
		default:
			continue
		}
		out.WriteString(text[done:at[0]] + replacement)
		done = at[1]
	}
	return out.String() + text[done:]
}
