package task

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"
)

// Regexp is a regular expression in RE2 syntax, compiled when its file is read.
type Regexp = regexp.Regexp

// Glob is a name in which * stands for any text.
type Glob string

// Match reports whether the whole of name fits the glob.
func (g Glob) Match(name string) bool {
	part, rest, wild := strings.Cut(string(g), "*")
	if !wild {
		return part == name
	}
	name, ok := strings.CutPrefix(name, part)
	for ok {
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
	}
	return false
}

// Tolerance is how far a number may be off: an amount, or a percentage of the wanted number.
type Tolerance struct {
	Amount  float64
	Percent bool
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Tolerance) UnmarshalText(text []byte) error {
	number, percent := strings.CutSuffix(strings.TrimSpace(string(text)), "%")
	amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(amount >= 0) {
		return fmt.Errorf("%q is not a tolerance; write an amount such as 0.5, or a share such as 2%%", text)
	}
	*t = Tolerance{amount, percent}
	return nil
}

// MarshalText implements [encoding.TextMarshaler].
func (t Tolerance) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

func (t Tolerance) String() string {
	text := strconv.FormatFloat(t.Amount, 'f', -1, 64)
	if t.Percent {
		text += "%"
	}
	return text
}

// Allows reports whether got is close enough to want.
func (t Tolerance) Allows(want, got float64) bool {
	limit := t.Amount
	if t.Percent {
		limit *= math.Abs(want) / 100
	}
	// The slack keeps binary rounding from putting 1.1 outside 1 ± 0.1.
	return math.Abs(got-want) <= limit+1e-14*math.Abs(want)
}

// Schema is a JSON Schema, compiled when its file is read.
type Schema struct {
	source   JSON
	compiled *jsonschema.Schema
}

// CompileSchema compiles a JSON Schema. It never follows a $ref to a file or a URL.
func CompileSchema(source []byte) (*Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	if err != nil {
		return nil, err
	}
	const address = "urn:wirescore:schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(address)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = firstCause(invalid.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("not a valid JSON Schema: %w", err)
	}
	return &Schema{source, compiled}, nil
}

// Validate returns the first way in which a JSON value breaks the schema.
func (s *Schema) Validate(value []byte) error {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return errors.New("not JSON")
	}
	return firstCause(s.compiled.Validate(document))
}

// firstCause picks one leaf of a validation error, and the same one every time.
func firstCause(err error) error {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	var first error
	for _, cause := range invalid.Causes {
		if leaf := firstCause(cause); first == nil || leaf.Error() < first.Error() {
			first = leaf
		}
	}
	if first == nil {
		return invalid
	}
	return first
}

// UnmarshalYAML implements [yaml.Unmarshaler].
func (s *Schema) UnmarshalYAML(node *yaml.Node) error {
	compiled, err := CompileSchema(appendJSON(nil, node))
	if err == nil {
		*s = *compiled
	}
	return err
}

// MarshalYAML implements [yaml.Marshaler].
func (s *Schema) MarshalYAML() (any, error) { return s.source.MarshalYAML() }
