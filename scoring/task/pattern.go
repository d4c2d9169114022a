package task

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/scoring/phrase"
)

// Pattern matches JSON values, such as a call's arguments. An object matches on
// the keys that it names, a list matches the same items in any order, and a
// scalar matches the same value, quoted or not. Keys that start with $ are
// operators. A nil Pattern matches everything.
type Pattern struct {
	source JSON
	root   matcher
}

// matcher tests a value, which does not exist where a key is absent.
type matcher func(gjson.Result) bool

// NewPattern compiles a pattern from JSON.
func NewPattern(source []byte) (*Pattern, error) {
	root, err := compile(gjson.ParseBytes(source))
	if err != nil {
		return nil, err
	}
	return &Pattern{source, root}, nil
}

// UnmarshalYAML implements [yaml.Unmarshaler].
func (p *Pattern) UnmarshalYAML(node *yaml.Node) error {
	compiled, err := NewPattern(appendJSON(nil, node))
	if err == nil {
		*p = *compiled
	}
	return err
}

// MarshalYAML implements [yaml.Marshaler].
func (p *Pattern) MarshalYAML() (any, error) { return p.source.MarshalYAML() }

// String is the pattern as JSON.
func (p *Pattern) String() string { return string(p.source) }

// Match reports whether a JSON value fits the pattern.
func (p *Pattern) Match(value []byte) bool {
	return p == nil || p.root(gjson.ParseBytes(value))
}

// MatchText reports whether a tool's result, JSON or not, fits the pattern. A
// pattern that is plain text or a number is searched for by the word rules.
func (p *Pattern) MatchText(text string) bool {
	if p == nil {
		return true
	}
	if want := gjson.ParseBytes(p.source); want.Type == gjson.String || want.Type == gjson.Number {
		return phrase.Compile(literal(want)).In(phrase.Read(Prose(text)))
	}
	return p.root(ValueOf(text))
}

// Difference is a top-level key of a value that does not fit a pattern.
type Difference struct {
	Key string
	// Want and Got are JSON. Got is empty where the key is absent.
	Want, Got string
}

func (d Difference) String() string {
	if d.Got == "" {
		return fmt.Sprintf("%s is missing, expected %s", d.Key, d.Want)
	}
	return fmt.Sprintf("%s is %s, expected %s", d.Key, d.Got, d.Want)
}

// Differences lists the keys of an object pattern that a value does not fit.
func (p *Pattern) Differences(value []byte) []Difference {
	if p == nil {
		return nil
	}
	var differences []Difference
	object := gjson.ParseBytes(value)
	for key, want := range gjson.ParseBytes(p.source).ForEach {
		got := member(object, key.Str)
		if fits, err := compile(want); err == nil && key.Str != "" && !isOperator(key.Str) && !fits(got) {
			differences = append(differences, Difference{key.Str, want.Raw, got.Raw})
		}
	}
	return differences
}

// Keys lists the top-level keys that an object pattern names.
func (p *Pattern) Keys() []string {
	if p == nil {
		return nil
	}
	var keys []string
	for key := range gjson.ParseBytes(p.source).ForEach {
		if key.Str != "" && !strings.HasPrefix(key.Str, "$") {
			keys = append(keys, key.Str)
		}
	}
	return keys
}

// Without returns the pattern with some top-level keys left free.
func (p *Pattern) Without(keys []string) *Pattern {
	if p == nil || len(keys) == 0 || !gjson.ParseBytes(p.source).IsObject() {
		return p
	}
	var kept []string
	for key, want := range gjson.ParseBytes(p.source).ForEach {
		if !slices.Contains(keys, key.Str) {
			kept = append(kept, key.Raw+":"+want.Raw)
		}
	}
	rest, _ := NewPattern([]byte("{" + strings.Join(kept, ",") + "}")) // Its parts compiled before.
	return rest
}

// IsJSON reports whether text is JSON. Unlike gjson's check, it refuses endless nesting.
func IsJSON(text string) bool { return json.Valid([]byte(text)) }

// ValueOf reads text as JSON if it is JSON, and otherwise as a string.
func ValueOf(text string) gjson.Result {
	if IsJSON(text) {
		return gjson.Parse(text)
	}
	return gjson.Result{Type: gjson.String, Str: text, Raw: string(gjson.AppendJSONString(nil, text))}
}

// Prose spells out the keys and values of a JSON text, without its escapes. Other text is unchanged.
func Prose(text string) string {
	if !IsJSON(text) {
		return text
	}
	var out strings.Builder
	var write func(value gjson.Result, depth int)
	write = func(value gjson.Result, depth int) {
		if value.Type != gjson.JSON || depth > 32 {
			out.WriteString(literal(value))
			out.WriteByte('\n')
			return
		}
		for key, item := range value.ForEach {
			if key.Str != "" {
				out.WriteString(key.Str + ": ")
			}
			write(item, depth+1)
		}
	}
	write(gjson.Parse(text), 0)
	return out.String()
}

func compile(want gjson.Result) (matcher, error) {
	switch {
	case want.IsObject():
		return compileObject(want)
	case want.IsArray():
		items, err := compileEach(want)
		return func(got gjson.Result) bool {
			list, ok := listOf(got)
			return ok && len(list) == len(items) && eachFitsOne(items, list) || len(items) == 0 && got.Type == gjson.Null
		}, err
	}
	return func(got gjson.Result) bool { return sameScalar(want, got) }, nil
}

func compileEach(list gjson.Result) ([]matcher, error) {
	var items []matcher
	for _, want := range list.Array() {
		item, err := compile(want)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func compileObject(want gjson.Result) (matcher, error) {
	var tests []matcher
	for key, value := range want.ForEach {
		if isOperator(key.Str) {
			test, err := compileOperator(key.Str, value, want)
			if err != nil {
				return nil, err
			}
			tests = append(tests, test)
			continue
		}
		fits, err := compile(value)
		if err != nil {
			return nil, err
		}
		name := key.Str
		if strings.HasPrefix(name, "$$") {
			name = name[1:]
		}
		tests = append(tests, func(got gjson.Result) bool {
			got = unquoted(got)
			return got.IsObject() && fits(member(got, name))
		})
	}
	tests = append(tests, columnTests(want)...)
	return func(got gjson.Result) bool {
		return !slices.ContainsFunc(tests, func(fits matcher) bool { return !fits(got) })
	}, nil
}

func member(object gjson.Result, name string) gjson.Result {
	return object.Get(gjson.Escape(name))
}

// unquoted reads an object or list that a model sent as a string of JSON.
func unquoted(value gjson.Result) gjson.Result {
	if value.Type == gjson.String && (strings.HasPrefix(value.Str, "{") || strings.HasPrefix(value.Str, "[")) {
		return ValueOf(value.Str)
	}
	return value
}

func listOf(value gjson.Result) ([]gjson.Result, bool) {
	if value = unquoted(value); !value.IsArray() {
		return nil, false
	}
	return value.Array(), true
}

// eachFitsOne reports whether every matcher can have an item of its own.
func eachFitsOne(items []matcher, list []gjson.Result) bool {
	if len(items) == len(list) && fitInOrder(items, list) {
		return true
	}
	choices := make([][]int, len(items))
	for i, fits := range items {
		for j, got := range list {
			if fits(got) {
				choices[i] = append(choices[i], j)
			}
		}
		if choices[i] == nil {
			return false
		}
	}
	return !slices.Contains(Assign(choices), Unassigned)
}

func fitInOrder(items []matcher, list []gjson.Result) bool {
	for i, fits := range items {
		if !fits(list[i]) {
			return false
		}
	}
	return true
}

// literal is a scalar's text as it was written.
func literal(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// sameScalar forgives quoting and surrounding space. Two strings are compared as
// text, so "007" is not "7", and whole numbers by their digits, so long ids stay apart.
func sameScalar(want, got gjson.Result) bool {
	if want.Type == gjson.Null || got.Type == gjson.Null {
		return want.Type == got.Type
	}
	a, b := strings.TrimSpace(literal(want)), strings.TrimSpace(literal(got))
	switch {
	case a == b:
		return true
	case want.IsBool() || got.IsBool():
		return strings.EqualFold(a, b)
	case want.Type == gjson.String && got.Type == gjson.String, !strings.ContainsAny(a+b, ".eE"):
		return false
	}
	x, isNumber := NumberOf(want)
	y, alsoNumber := NumberOf(got)
	return isNumber && alsoNumber && Tolerance{}.Allows(x, y)
}

// NumberOf reads a JSON number, or a string that holds nothing but one.
func NumberOf(value gjson.Result) (float64, bool) {
	if value.Type == gjson.String && IsJSON(value.Str) {
		value = gjson.Parse(value.Str)
	}
	return value.Num, value.Type == gjson.Number
}
