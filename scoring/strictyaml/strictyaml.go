// Package strictyaml reads the YAML and JSON files that users write. It accepts
// them however they were saved, refuses unknown keys, and reports every mistake
// with its file, line and a suggestion.
//
// Besides yaml tags, a struct's fields may carry:
//
//	oneof:"a,b"    the only values that a string, or each string of a list, may have
//	min:"0"        the least value of a number or duration
//	short:"true"   a bare scalar in place of the struct sets this field
package strictyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 16 << 20

// Error is a mistake in a file. Line is 0 where it is not known.
type Error struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion,omitempty"`
}

func (e *Error) Error() string {
	text := e.File
	if e.Line > 0 {
		text += ":" + strconv.Itoa(e.Line)
	}
	text += ": " + e.Message
	if e.Suggestion != "" {
		text += "; " + e.Suggestion
	}
	return text
}

// ReadFile decodes a file of one document into out. Keys that the file leaves
// out keep the values that out already has.
func ReadFile(path string, out any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return Read(path, file, out)
}

// Unmarshal is [ReadFile] for bytes. The name is used in messages.
func Unmarshal(name string, data []byte, out any) error {
	return Read(name, bytes.NewReader(data), out)
}

// Read is [ReadFile] for a reader. The name is used in messages.
func Read(name string, r io.Reader, out any) error {
	documents, err := Documents(name, r)
	if err != nil || len(documents) == 0 {
		return err
	}
	if len(documents) > 1 {
		return &Error{name, documents[1].Line, "a second document starts here", "this file takes one, so remove the --- above"}
	}
	if err := Conform(name, documents[0], reflect.TypeOf(out)); err != nil {
		return err
	}
	if err := documents[0].Decode(out); err != nil {
		return &Error{File: name, Message: err.Error()}
	}
	return nil
}

// Documents parses a file into its non-empty documents, with aliases and merge keys resolved.
func Documents(name string, r io.Reader) ([]*yaml.Node, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return nil, &Error{File: name, Message: err.Error()}
	}
	if len(data) > MaxBytes {
		return nil, &Error{name, 0, fmt.Sprintf("the file is larger than %d MiB", MaxBytes>>20), "split it"}
	}
	var documents []*yaml.Node
	decoder, expander := yaml.NewDecoder(bytes.NewReader(jsonAsYAML(data))), expander{file: name}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, syntaxError(name, data, err)
		}
		root, err := expander.expand(document.Content[0], 0, false)
		if err != nil {
			return nil, err
		}
		if !IsNull(root) {
			documents = append(documents, root)
		}
	}
}

// IsNull reports whether a node is null, or a key with nothing after it.
func IsNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// Entry returns the key and value nodes of a mapping's entry, or nils.
func Entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping.Kind == yaml.MappingNode {
		for i := 0; i < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == name {
				return mapping.Content[i], mapping.Content[i+1]
			}
		}
	}
	return nil, nil
}

// Suggest returns `did you mean "x"?` for the candidate that word most likely
// misspells, or "" if none is close.
func Suggest(word string, candidates []string) string {
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	typed := plain.Replace(strings.ToLower(word))
	best, least := "", len(typed)/3+2
	for _, candidate := range candidates {
		known := plain.Replace(strings.ToLower(candidate))
		cost := least
		if len(typed) <= 2*len(known) {
			cost = distance([]rune(typed), []rune(known))
		}
		if cost >= len(typed) {
			continue
		}
		if len(typed) > 1 && (strings.HasPrefix(known, typed) || strings.HasSuffix(known, typed)) {
			cost = min(cost, len(typed)/3+1)
		}
		if cost < least {
			best, least = candidate, cost
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// distance is the Levenshtein distance.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
