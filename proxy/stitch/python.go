package stitch

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// pythonLiteral turns the literal at the start of text into JSON. Models write
// text-style arguments as JSON or as Python, and this reads both.
func pythonLiteral(text string) (value json.RawMessage, rest string, ok bool) {
	const deepest = 64
	for depth := 0; ok || value == nil; {
		if text = strings.TrimLeft(text, " \t\r\n"); text == "" || depth > deepest {
			return nil, "", false
		}
		switch c := text[0]; c {
		case '{', '[':
			value, text, ok, depth = append(value, c), text[1:], true, depth+1
		case '}', ']':
			if n := len(value); n > 0 && value[n-1] == ',' {
				value = value[:n-1]
			}
			value, text, ok, depth = append(value, c), text[1:], true, depth-1
		case ',', ':':
			value, text, ok = append(value, c), text[1:], true
		default:
			if value, text, ok = appendScalar(value, text); !ok {
				return nil, "", false
			}
		}
		if depth <= 0 {
			break
		}
	}
	return value, text, gjson.ValidBytes(value)
}

func appendScalar(dst []byte, text string) (value []byte, rest string, ok bool) {
	if text[0] == '"' || text[0] == '\'' {
		return appendString(dst, text)
	}
	end := strings.IndexAny(text, ",:)]} \t\r\n")
	if end < 0 {
		end = len(text)
	}
	word := text[:end]
	switch word {
	case "True", "False":
		word = strings.ToLower(word)
	case "None":
		word = "null"
	}
	return append(dst, word...), text[end:], gjson.Valid(word)
}

func appendString(dst []byte, text string) (value []byte, rest string, ok bool) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	var content strings.Builder
	for rest = text[len(quote):]; rest != ""; {
		if after, closed := strings.CutPrefix(rest, quote); closed {
			if whole := text[:len(text)-len(after)]; gjson.Valid(whole) {
				return append(dst, whole...), after, true // JSON has escapes that Python lacks
			}
			return gjson.AppendJSONString(dst, content.String()), after, true
		}
		if char, _, after, err := strconv.UnquoteChar(rest, quote[0]); err == nil {
			content.WriteRune(char)
			rest = after
		} else {
			content.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return nil, "", false
}

// pythonArguments reads a call's arguments up to its closing bracket. It
// returns nil if any of them is computed.
func pythonArguments(text string, parameters []string) json.RawMessage {
	object := []byte{'{'}
	for position := 0; ; position++ {
		if text = strings.TrimLeft(text, " \t\r\n"); strings.HasPrefix(text, ")") {
			return append(object, '}')
		}
		name := leadingName(text)
		if after, named := strings.CutPrefix(strings.TrimLeft(text[len(name):], " "), "="); named {
			text = after
		} else if position < len(parameters) {
			name = parameters[position]
		} else {
			return nil
		}
		value, rest, ok := pythonLiteral(text)
		rest = strings.TrimLeft(rest, " \t\r\n")
		if !ok || !strings.HasPrefix(rest, ",") && !strings.HasPrefix(rest, ")") {
			return nil
		}
		if position > 0 {
			object = append(object, ',')
		}
		object = append(append(gjson.AppendJSONString(object, name), ':'), value...)
		text = strings.TrimPrefix(rest, ",")
	}
}

func leadingName(text string) string {
	end := 0
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	return text[:end]
}

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
