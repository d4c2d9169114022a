package redact

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
)

// maxNesting bounds how often JSON inside a JSON string is unpacked. Deeper, it is read as text.
const maxNesting = 6

// JSON returns raw without secrets. Valid JSON stays valid, and raw itself is not changed.
func (r *Redactor) JSON(raw json.RawMessage) json.RawMessage {
	text := string(raw)
	if clean := r.String(text); clean != text {
		if !json.Valid([]byte(clean)) {
			return json.RawMessage(rawjson.Quote(clean))
		}
		return json.RawMessage(clean)
	}
	return raw
}

func (r *Redactor) redact(s string, nesting int) string {
	if nesting < maxNesting && startsLikeJSON(s) {
		// Only escapes and name-value pairs can hide a secret from the text rules.
		if len(r.patterns) == 0 && !strings.Contains(s, `\`) && !strings.Contains(s, `alue"`) && len(r.find(s)) == 0 {
			return s
		}
		if clean, ok := r.document(s, nesting); ok {
			return clean
		}
	}
	return r.replace(s, r.find(s))
}

func startsLikeJSON(s string) bool {
	s = strings.TrimSpace(s)
	return s != "" && (s[0] == '{' || s[0] == '[' || s[0] == '"')
}

// jsonWalk is the state of one pass over the strings and numbers of a document.
type jsonWalk struct {
	*Redactor
	nesting int
	key     string
	// class is that of the current key. Named is that of the last "name" member's value,
	// which the next "value" member takes on, as in lists of headers or variables.
	class, named class
}

// document redacts each string on its own, decoded. It gives up on text that is not made of JSON's tokens.
func (r *Redactor) document(s string, nesting int) (string, bool) {
	walk, data := jsonWalk{Redactor: r, nesting: nesting}, []byte(s)
	var out []byte
	copied := 0
	for at := 0; at < len(data); {
		if c := data[at]; c <= ' ' || structural[c] {
			if c == '}' {
				walk.class, walk.named = ordinary, ordinary
			}
			at++
			continue
		}
		token, rest, closed := rawjson.Next(data[at:])
		isKey, ok := placeOf(token, rest)
		if !closed || !ok {
			return "", false
		}
		text := s[at : at+len(token)]
		if token.IsString() {
			if text = text[1 : len(text)-1]; strings.Contains(text, `\`) {
				text = token.String()
			}
		}
		if clean := walk.token(text, isKey); clean != text {
			out = append(append(out, data[copied:at]...), rawjson.Quote(clean)...)
			copied = at + len(token)
		}
		at += len(token)
	}
	if out == nil {
		return s, true
	}
	return string(append(out, data[copied:]...)), true
}

var structural = [256]bool{'{': true, '}': true, '[': true, ']': true, ',': true, ':': true}

// placeOf tells a key from a value, and both from what JSON does not allow.
func placeOf(token rawjson.Value, rest []byte) (isKey, ok bool) {
	if !token.IsString() && !json.Valid(token) {
		return false, false
	}
	for _, c := range rest {
		if c > ' ' {
			return c == ':', structural[c]
		}
	}
	return false, true
}

func (w *jsonWalk) token(text string, isKey bool) string {
	switch {
	case isKey:
		if w.key, w.class = text, classify(text); strings.EqualFold(text, "value") {
			w.class = w.named
		}
	case strings.EqualFold(w.key, "name"), strings.EqualFold(w.key, "key"):
		w.named = classify(text)
	}
	if !isKey && w.class != ordinary {
		if start, ok := w.class.secretIn(text); ok {
			return text[:start] + w.marker(text[start:])
		}
	}
	return w.redact(text, w.nesting+1)
}

// LearnBody remembers the credentials among the headers that a body carries under
// any name: those for a hosted tool's server, and those that a WebSocket error echoes.
func (r *Redactor) LearnBody(body []byte) {
	if !bytes.Contains(body, []byte(`"headers"`)) {
		return
	}
	document := rawjson.Parse(body)
	for _, holder := range append(slices.Collect(document.Get("tools").Items()), document.Get("error")) {
		for _, value := range holder.Get("headers").Fields() {
			text := value.String()
			if start, ok := likely.secretIn(text); ok {
				r.learn(text[start:])
			}
		}
	}
}
