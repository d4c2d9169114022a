// Package rawjson walks JSON in place, without validating or allocating.
//
// Model traffic is mostly long strings. Skipping those with bytes.IndexByte
// splits a request several times faster than gjson does. Nothing here recurses,
// so nesting cannot exhaust the stack, and malformed input yields less, never a panic.
package rawjson

import (
	"bytes"
	"iter"
	"strconv"
)

// Value is the text of one JSON value, as a slice of its document. An absent value is empty.
type Value []byte

// Next splits the first value off data. If data ends before the value does,
// the value is what there is of it and closed is false.
func Next(data []byte) (value Value, rest []byte, closed bool) {
	start := skipSeparators(data, 0)
	if start == len(data) {
		return nil, nil, false
	}
	end, closed := valueEnd(data, start)
	return data[start:end], data[end:], closed
}

// Parse returns the document in data, without a byte order mark or surrounding space.
func Parse(data []byte) Value {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	return bytes.TrimSpace(data)
}

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return len(v) > 0 && v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return len(v) > 0 && v[0] == '[' }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) > 0 && v[0] == '"' }

// Exists reports whether v is neither absent nor null.
func (v Value) Exists() bool { return len(v) > 0 && v[0] != 'n' }

// True reports whether v is the literal true.
func (v Value) True() bool { return string(v) == "true" }

// Int returns the number in v, which may be quoted or written as a float.
func (v Value) Int() (int64, bool) {
	digits := v
	if v.IsString() {
		digits = v.Inner()
	}
	if len(digits) == 0 || digits[0] > '9' {
		return 0, false
	}
	if n, err := strconv.ParseInt(string(digits), 10, 64); err == nil {
		return n, true
	}
	f, err := strconv.ParseFloat(string(digits), 64)
	if err != nil || f < -1<<62 || f > 1<<62 {
		return 0, false
	}
	return int64(f), true
}

// Fields yields the members of an object. Keys are as written, without their quotes.
func (v Value) Fields() iter.Seq2[[]byte, Value] { return v.FieldsFrom(1) }

// FieldsFrom is Fields from a byte offset that lies between two members.
func (v Value) FieldsFrom(offset int) iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if !v.IsObject() {
			return
		}
		for at := offset; ; {
			key, value, next := v.member(at)
			if next == 0 || !yield(key, value) {
				return
			}
			at = next
		}
	}
}

// member reads the member at or after a byte offset. Next is 0 if there is none.
func (v Value) member(at int) (key []byte, value Value, next int) {
	key, start := v.Key(at)
	if start == 0 {
		return nil, nil, 0
	}
	end, _ := valueEnd(v, start)
	return key, v[start:end], end
}

// Key reads the key at or after a byte offset in an object, and returns where
// its value starts: 0 if there is none.
func (v Value) Key(at int) (key []byte, start int) {
	at = skipSeparators(v, at)
	if at >= len(v) || v[at] != '"' {
		return nil, 0
	}
	end, _ := stringEnd(v, at)
	start = skipSeparators(v, end)
	if start == len(v) {
		return nil, 0
	}
	return v[at+1 : end-1], start
}

// Items yields the elements of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		for at := skipSeparators(v, 1); at < len(v) && v[at] != ']'; {
			end, _ := valueEnd(v, at)
			if !yield(v[at:end]) {
				return
			}
			at = skipSeparators(v, end)
		}
	}
}

// Each yields the elements of an array, or else the value itself if it exists.
func (v Value) Each() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsArray() {
			v.Items()(yield)
		} else if v.Exists() {
			yield(v)
		}
	}
}

// First returns the first element of an array.
func (v Value) First() Value {
	for item := range v.Items() {
		return item
	}
	return nil
}

// Get follows a path of keys through nested objects.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		v = v.field(name)
	}
	return v
}

func (v Value) field(name string) Value {
	for key, value := range v.Fields() {
		if string(key) == name {
			return value
		}
	}
	return nil
}

// Any returns the first member that has one of the names and is not null.
func (v Value) Any(names ...string) Value {
	for key, value := range v.Fields() {
		for _, name := range names {
			if string(key) == name && value.Exists() {
				return value
			}
		}
	}
	return nil
}

// Offset returns where part, which must have been sliced from v, starts in it.
func (v Value) Offset(part Value) int { return cap(v) - cap(part) }

func skipSeparators(data []byte, at int) int {
	for at < len(data) && (data[at] <= ' ' || data[at] == ',' || data[at] == ':') {
		at++
	}
	return at
}

// valueEnd returns the offset after the value that starts at start. It always advances.
func valueEnd(data []byte, start int) (end int, closed bool) {
	switch data[start] {
	case '"':
		return stringEnd(data, start)
	case '{', '[':
		return containerEnd(data, start)
	}
	for end = start + 1; end < len(data); end++ {
		if c := data[end]; c <= ' ' || c == ',' || c == '}' || c == ']' {
			break
		}
	}
	return end, true
}

func containerEnd(data []byte, at int) (end int, closed bool) {
	for depth := 0; at < len(data); {
		switch data[at] {
		case '"':
			at, _ = stringEnd(data, at)
			continue
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1, true
			}
		}
		at++
	}
	return len(data), false
}
