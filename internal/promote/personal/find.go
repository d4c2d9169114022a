package personal

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Finder gathers personal details. Its zero value is ready.
type Finder struct {
	found []detail
	// prose waits until the fields have been read, which know better where a detail ends.
	prose []string
}

type detail struct {
	kind kind
	text string
}

// Add marks a text as personal.
func (f *Finder) Add(text string) {
	if text = strings.TrimSpace(text); text != "" {
		f.found = append(f.found, detail{other, text})
	}
}

// Read looks through prose or JSON. Subject says what it is about, such as the tool that returned it.
func (f *Finder) Read(subject, text string) {
	if value, ok := structured(text); ok {
		f.readValue(plainKey(subject), value)
	} else if text != "" {
		f.prose = append(f.prose, text)
	}
}

func structured(text string) (gjson.Result, bool) {
	trimmed := strings.TrimSpace(text)
	return gjson.Parse(trimmed), strings.IndexAny(trimmed, `{["`) == 0 && json.Valid([]byte(trimmed))
}

func (f *Finder) readValue(parent string, value gjson.Result) {
	if value.Type != gjson.JSON {
		f.Read(parent, value.String())
		return
	}
	personal := compiled().person.MatchString(parent)
	for key := range value.ForEach {
		personal = personal || describesPerson(plainKey(key.Str))
	}
	for key, item := range value.ForEach {
		field := plainKey(key.Str)
		if f.Read("", key.Str); value.IsArray() || field == "data" || field == "result" || field == "items" || field == "results" {
			field = parent
		}
		if item.Type == gjson.String || item.Type == gjson.Number {
			f.readField(field, item.String(), personal)
		}
		f.readValue(field, item)
	}
}

// describesPerson reports whether a field shows that a plain "name" beside it is a person's.
func describesPerson(key string) bool {
	k := kindOfKey(key)
	return k != none && k != name || strings.Contains(key, "email") || key == "age" || key == "gender" || key == "邮箱"
}

func isAccountKey(key string) bool {
	owner := strings.TrimSuffix(strings.TrimSuffix(key, "id"), "name")
	return key == "login" || owner != "" && compiled().person.FindString(owner) == owner
}

func (f *Finder) readField(key, value string, personal bool) {
	k := kindOfKey(key)
	if personal && (key == "name" || key == "displayname") {
		k = name
	}
	value = strings.TrimSpace(value)
	if parts := compiled().handle.FindStringSubmatch(value); parts != nil && isAccountKey(key) {
		f.found = append(f.found, detail{name, parts[1]})
		return
	}
	digits, length := len(digitsOf(value)), utf8.RuneCountInString(value)
	var plausible bool
	switch k {
	case name:
		// A field such as sender may hold a role or an id instead.
		named := strings.HasSuffix(key, "name") || strings.ContainsFunc(value, isHan) || strings.Contains(value, " ")
		plausible = named && digits == 0 && length >= 2 && len(strings.Fields(value)) <= 4 && !strings.ContainsAny(value, "@_/{")
		plausible = plausible && (length <= 6 || !strings.ContainsFunc(value, isHan))
	case address:
		plausible = length >= 5 && length <= 200 && !strings.ContainsAny(value, "@{") && !strings.Contains(value, "://") &&
			(strings.ContainsFunc(value, isHan) || strings.Contains(value, " "))
	case postcode:
		plausible = digits >= 2 && length >= 5 && length <= 10
	case none:
	default:
		plausible = digits >= 6 && length <= 40
	}
	if plausible {
		f.found = append(f.found, detail{k, value})
	}
}

func (f *Finder) readProse(text string, known func(string) bool) {
	for _, shape := range compiled().shapes {
		for _, at := range shape.pattern.FindAllStringSubmatchIndex(text, -1) {
			start, end := at[len(at)-2], at[len(at)-1]
			match := text[start:end]
			if !insideNumber(text, start, end) && (shape.kind != card || passesLuhn(digitsOf(match))) && (shape.kind != address || !known(match)) {
				f.found = append(f.found, detail{shape.kind, match})
			}
		}
	}
	f.readLabels(text)
}

// readLabels finds fields in text that is not JSON, such as "Name: …" or a Python dict.
func (f *Finder) readLabels(text string) {
	labels := compiled().labelled.FindAllStringSubmatch(text, -1)
	personal := false
	for _, label := range labels {
		personal = personal || describesPerson(plainKey(label[1]))
	}
	for _, label := range labels {
		key, value := plainKey(label[1]), label[2]
		if strings.HasSuffix(key, "name") && kindOfKey(key) == none && strings.Contains(label[1], " ") {
			key = "name"
		}
		switch k := kindOfKey(key); {
		case k == name || key == "name":
			value = compiled().leadingName.FindString(value)
		case k != address:
			value = value[:len(value)-len(strings.TrimLeftFunc(value, inNumber))]
			value = strings.TrimRightFunc(value, func(r rune) bool { return !isDigit(r) && r != 'X' })
		case !strings.ContainsFunc(value, isDigit):
			continue
		}
		f.readField(key, value, personal)
	}
}

func inNumber(r rune) bool {
	return isDigit(r) || unicode.IsUpper(r) || strings.ContainsRune("+-/() ", r)
}

// insideNumber reports whether text[start:end] is only part of a longer number.
func insideNumber(text string, start, end int) bool {
	digit := func(i int) bool { return i >= 0 && i < len(text) && isDigit(rune(text[i])) }
	return digit(start) && (digit(start-1) || digit(start-2) && text[start-1] == '.') || digit(end-1) && digit(end)
}
