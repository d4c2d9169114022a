package strictyaml

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

// jsonAsYAML rewrites the parts of a JSON file that the YAML parser refuses:
// tabs, "\/" and escaped surrogate pairs. Lines stay where they are.
func jsonAsYAML(data []byte) []byte {
	if !utf8.Valid(data) || !json.Valid(data) {
		return data
	}
	out := make([]byte, 0, len(data))
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '\t':
			out = append(out, ' ')
		case '"':
			start := i
			for i++; data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
			var text string
			_ = json.Unmarshal(data[start:i+1], &text) // The whole file is valid.
			out = strconv.AppendQuote(out, text)
		default:
			out = append(out, data[i])
		}
	}
	return out
}

// hints explain the parser's commonest complaints.
var hints = [][2]string{
	{"cannot start any token", "indent with spaces, not tabs, and quote text that starts with @, % or `"},
	{"tab character", "indent with spaces, not tabs"},
	{"mapping values are not allowed", `quote text that holds ": ", check the indentation, and put an ordinary space after each key above`},
	{"unknown escape", "write backslashes inside 'single quotes'"},
	{"unknown anchor", "define the anchor above its first use, or quote text that starts with *"},
	{"expected alphabetic or numeric", "quote text that starts with * or &"},
	{"could not find expected ':'", `a key needs an ASCII colon and a space after it`},
	{"did not find expected ','", "inside [ ] and { }, quote text that holds ? : [ or {, and close each bracket"},
	{"did not find expected", "check the indentation, brackets and quotes from this line on"},
	{"unexpected end of stream", "close the quote that opens here"},
}

func syntaxError(name string, data []byte, err error) *Error {
	if !utf8.Valid(data) {
		line := 1
		for text := range bytes.Lines(data) {
			if !utf8.Valid(text) {
				break
			}
			line++
		}
		return &Error{name, line, "the text is not UTF-8", "save the file as UTF-8"}
	}
	problem := &Error{File: name, Line: 1, Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if rest, ok := strings.CutPrefix(problem.Message, "line "); ok {
		number, message, _ := strings.Cut(rest, ": ")
		problem.Line, _ = strconv.Atoi(number)
		problem.Message = message
	} else if anchor, ok := strings.CutPrefix(problem.Message, "unknown anchor '"); ok {
		anchor, _, _ = strings.Cut(anchor, "'")
		before, _, _ := bytes.Cut(data, []byte("*"+anchor))
		problem.Line += bytes.Count(before, []byte("\n"))
	}
	if bytes.IndexByte(data, 0) >= 0 {
		problem.Suggestion = "save the file as UTF-8"
	}
	for _, hint := range hints {
		if strings.Contains(problem.Message, hint[0]) {
			problem.Suggestion = hint[1]
			break
		}
	}
	return problem
}
