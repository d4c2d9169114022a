// Package jsonl reads files of JSON values as people save them: one a line or
// pretty-printed, alone or in an array, in UTF-8 or UTF-16.
package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxBytes bounds a line, or a whole file that is not one value a line.
	maxBytes = 1 << 30
	// headBytes is how much of a file is looked at to tell its layout.
	headBytes = 64 << 10
)

var errTooLarge = fmt.Errorf("more than %d MiB in one piece; write one JSON object a line", maxBytes>>20)

// Value is valid JSON, and the line on which it starts. Its bytes last until the next value is read.
type Value struct {
	JSON []byte
	Line int
}

// Read yields the values in r. An error comes with the line at fault, and reading goes on after it where it can.
func Read(r io.Reader) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), headBytes)
		head, err := text.Peek(headBytes)
		switch first, _, _ := bytes.Cut(head, newline); {
		case err != nil && !errors.Is(err, io.EOF):
			yield(Value{Line: 1}, err)
		case bytes.IndexByte(first, 0) >= 0 && !bytes.Contains(head, []byte("\n{\"")):
			yield(Value{Line: 1}, errors.New("not a text file; unpack it if it is compressed, or save it as UTF-8"))
		case spansLines(head):
			readWhole(text, yield)
		default:
			readLines(text, yield)
		}
	}
}

// Items yields the elements of an array, or else the value itself.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.JSON[0] != '[' {
			yield(v)
			return
		}
		line, counted := v.Line, 0
		gjson.ParseBytes(v.JSON).ForEach(func(_, item gjson.Result) bool {
			line += bytes.Count(v.JSON[counted:item.Index], newline)
			counted = item.Index
			return yield(Value{v.JSON[item.Index:][:len(item.Raw)], line})
		})
	}
}

var newline = []byte{'\n'}

func trimLeft(text []byte) []byte { return bytes.TrimLeft(text, " \t\r\n") }

// spansLines tells a value that goes on past its first line from a broken line of JSON Lines.
func spansLines(head []byte) bool {
	head = trimLeft(head)
	first, rest, complete := bytes.Cut(head, newline)
	if !complete || json.Valid(first) {
		return false
	}
	if opensArray(head) || head[0] == '{' && !bytes.HasPrefix(bytes.TrimLeft(rest, "\r\n"), []byte("{")) {
		return true
	}
	_, broken := errors.AsType[*json.SyntaxError](json.NewDecoder(bytes.NewReader(head)).Decode(new(json.RawMessage)))
	return !broken
}

// opensArray is false for a line of a log, such as "[INFO] started".
func opensArray(text []byte) bool {
	inside, bracket := bytes.CutPrefix(text, []byte("["))
	inside = trimLeft(inside)
	return bracket && len(inside) > 0 && bytes.IndexByte([]byte("{[]"), inside[0]) >= 0
}

func readLines(text io.Reader, yield func(Value, error) bool) {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 256<<10), maxBytes)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 && !yield(Value{line, number}, check(line)) {
			return
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		yield(Value{Line: number}, errTooLarge)
	} else if err != nil {
		yield(Value{Line: number}, err)
	}
}

// check says why text is not JSON. gjson validates several times faster than
// encoding/json, but recurses without limit and gives no reason.
func check(text []byte) error {
	const safeDepth = 50_000
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) < safeDepth && gjson.ValidBytes(text) {
		return nil
	}
	return invalid(json.Unmarshal(text, new(json.RawMessage)))
}

func invalid(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("not valid JSON: %w", err)
}

func readWhole(text io.Reader, yield func(Value, error) bool) {
	data, err := io.ReadAll(io.LimitReader(text, maxBytes+1))
	if len(data) > maxBytes {
		err = errTooLarge
	}
	if err != nil {
		yield(Value{Line: 1}, err)
		return
	}
	for line := 1; ; {
		rest := trimLeft(data)
		if len(rest) == 0 {
			return
		}
		line += bytes.Count(data[:len(data)-len(rest)], newline)
		size, fault, err := measure(rest)
		if !yield(Value{rest[:size], line + bytes.Count(rest[:fault], newline)}, err) {
			return
		}
		line += bytes.Count(rest[:size], newline)
		data = rest[size:]
	}
}

// measure gives the size of the value that starts data. If that is broken, it
// gives where the next one seems to start, and where the fault is.
func measure(data []byte) (size, fault int, err error) {
	var raw json.RawMessage
	if err = json.NewDecoder(bytes.NewReader(data)).Decode(&raw); err == nil {
		return len(raw), 0, nil
	}
	size = len(data)
	if next := bytes.Index(data, []byte("\n{")); next >= 0 && !opensArray(data) {
		size = next + 1
	}
	fault = size
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		fault = min(int(syntax.Offset), size)
	}
	return size, len(bytes.TrimSpace(data[:fault])), invalid(err)
}
