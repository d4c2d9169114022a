package rawjson

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Inner returns a string's content with its escapes as written, and nil for any other value.
func (v Value) Inner() []byte {
	if !v.IsString() {
		return nil
	}
	return bytes.TrimSuffix(v[1:], []byte{'"'})
}

// Is reports whether v is the given string, which must need no escapes.
func (v Value) Is(s string) bool { return v.IsString() && string(v.Inner()) == s }

// String returns a string's content, nothing for null, and any other value's
// JSON. The result is valid UTF-8 and a copy.
func (v Value) String() string {
	switch {
	case v.IsString():
		return Unescape(v.Inner())
	case v.Exists():
		return Clean(string(v))
	}
	return ""
}

// Copy returns v as valid JSON of its own, or nil if it is null or not valid.
func (v Value) Copy() json.RawMessage {
	if !v.Exists() || !json.Valid(v) {
		return nil
	}
	if !utf8.Valid(v) {
		return bytes.ToValidUTF8(v, []byte("\ufffd"))
	}
	return bytes.Clone(v)
}

// Quote returns s as a JSON string.
func Quote(s string) Value { return gjson.AppendJSONString(nil, s) }

// Clean replaces whatever in s is not UTF-8.
func Clean(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return strings.ToValidUTF8(s, "\ufffd")
}

// Unescape decodes the content of a JSON string into valid UTF-8.
func Unescape(escaped []byte) string {
	var out strings.Builder
	out.Grow(len(escaped))
	for {
		i := bytes.IndexByte(escaped, '\\')
		if i < 0 {
			out.Write(escaped)
			return Clean(out.String())
		}
		out.Write(escaped[:i])
		r, size := escape(escaped[i:])
		out.WriteRune(r)
		escaped = escaped[i+size:]
	}
}

// escape decodes the escape sequence at the start of s.
func escape(s []byte) (r rune, size int) {
	if len(s) < 2 {
		return utf8.RuneError, 1
	}
	if i := strings.IndexByte(`"n\/tbfr`, s[1]); i >= 0 {
		return rune("\"\n\\/\t\b\f\r"[i]), 2
	}
	r, ok := codeUnit(s)
	if !ok {
		return '\\', 1
	}
	if utf16.IsSurrogate(r) {
		low, _ := codeUnit(s[6:])
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

func codeUnit(s []byte) (rune, bool) {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(s[2:6]), 16, 16)
	return rune(n), err == nil
}

// Text joins fragments of JSON strings. It decodes once, at the end, which also
// mends a character that a stream split between two fragments.
type Text []byte

// Add appends v if it is a string.
func (t *Text) Add(v Value) { *t = append(*t, v.Inner()...) }

// AddPlain appends text that is not escaped.
func (t *Text) AddPlain(s string) { *t = append(*t, strings.ReplaceAll(s, `\`, `\\`)...) }

// Break starts a new line, unless nothing was added yet.
func (t *Text) Break() {
	if len(*t) > 0 {
		*t = append(*t, '\n')
	}
}

// String returns the joined text.
func (t Text) String() string { return Unescape(t) }
