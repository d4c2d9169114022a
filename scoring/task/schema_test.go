package task

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring/strictyaml"
)

var update = flag.Bool("update", false, "rewrite configs/task.schema.json")

type object = map[string]any

// schemaWriter turns the task's types, with their fields' comments, into a JSON Schema.
type schemaWriter struct {
	comments    map[string]string
	definitions object
}

func fieldComments(t *testing.T) map[string]string {
	t.Helper()
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	comments := map[string]string{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		require.NoError(t, err)
		owner := ""
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				owner = spec.Name.Name
			} else if field, ok := node.(*ast.Field); ok && field.Doc != nil && len(field.Names) > 0 {
				comments[owner+"."+field.Names[0].Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
			}
		}
	}
	return comments
}

func (w *schemaWriter) of(t reflect.Type, field strictyaml.Field) object {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return w.of(t.Elem(), field)
	case strictyaml.DecodesItself(t), kind == reflect.Interface:
		return object{}
	case t == reflect.TypeFor[time.Duration]():
		return object{"type": "string", "pattern": `^([0-9.]+ ?(ms|s|m|h) ?)+$`}
	case kind == reflect.Struct:
		w.define(t)
		return object{"$ref": "#/definitions/" + t.Name()}
	case kind == reflect.Slice:
		item := w.of(t.Elem(), field)
		return object{"anyOf": []object{{"type": "array", "items": item}, item}}
	case kind == reflect.Map:
		return object{"type": "object", "additionalProperties": object{"anyOf": []object{w.of(t.Elem(), field), {"type": "null"}}}}
	case field.OneOf() != nil:
		return object{"enum": field.OneOf()}
	case kind == reflect.String:
		return object{"type": []string{"string", "number", "boolean"}}
	case kind == reflect.Bool:
		return object{"type": "boolean"}
	}
	number := object{"type": "integer"}
	if t.Kind() == reflect.Float64 {
		number["type"] = "number"
	}
	if least := field.Tag.Get("min"); least != "" {
		number["minimum"] = json.Number(least)
	}
	return number
}

func (w *schemaWriter) define(t reflect.Type) {
	if w.definitions[t.Name()] != nil {
		return
	}
	properties := object{}
	definition := object{"type": "object", "properties": properties, "additionalProperties": false}
	w.definitions[t.Name()] = definition
	for _, field := range strictyaml.Fields(t) {
		if field.Rest {
			definition["additionalProperties"] = true
			continue
		}
		property := w.of(field.Type, field)
		if comment := w.comments[field.Owner.Name()+"."+field.Name]; comment != "" {
			property["description"] = field.Key + strings.TrimPrefix(comment, field.Name)
		}
		if field.Short() {
			definition["type"] = []string{"object", "string", "number", "boolean"}
		}
		properties[field.Key] = property
	}
}

func TestEditorSchema(t *testing.T) {
	w := schemaWriter{fieldComments(t), object{}}
	root := w.of(reflect.TypeFor[[]Task](), strictyaml.Field{})
	w.definitions["Task"].(object)["patternProperties"] = object{`^(x-|\$schema$)`: object{}}
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "wirescore task", w.definitions
	generated, err := json.MarshalIndent(root, "", "  ")
	require.NoError(t, err)
	generated = append(generated, '\n')

	const path = "../../configs/task.schema.json"
	if *update {
		require.NoError(t, os.WriteFile(path, generated, 0o600))
	}
	committed, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.JSONEq(t, string(generated), string(committed), "the task's keys changed: run go generate ./configs")

	schema, err := CompileSchema(committed)
	require.NoError(t, err)
	for text, valid := range map[string]bool{clean: true, "tools: {a: write}\nx-a: 1": true, "expected: {must_call_tool: a}": false, "budget: {usd: -1}": false} {
		var document JSON
		require.NoError(t, strictyaml.Unmarshal("a.yaml", []byte(text), &document))
		assert.Equal(t, valid, schema.Validate(document) == nil, text)
	}
}
