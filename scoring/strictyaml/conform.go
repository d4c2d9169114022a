package strictyaml

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// Conform checks a document against a Go type, and rewrites it in place into the
// one spelling of its meaning: a scalar for a list becomes a list, a short form
// becomes a mapping, and text stays as written. Top-level keys that start with
// "x-" hold anchors, and are dropped with "$schema". The error joins one [Error]
// for each mistake.
func Conform(name string, document *yaml.Node, t reflect.Type) error {
	if document.Kind == yaml.MappingNode {
		for i := len(document.Content) - 2; i >= 0; i -= 2 {
			if key := document.Content[i].Value; strings.HasPrefix(key, "x-") || key == "$schema" {
				document.Content = slices.Delete(document.Content, i, i+2)
			}
		}
	}
	c := conformer{file: name, root: pointee(t)}
	c.value(document, t, Field{Key: "the document"})
	return errors.Join(c.problems...)
}

const maxProblems = 50

type conformer struct {
	file     string
	root     reflect.Type
	problems []error
}

func (c *conformer) fail(node *yaml.Node, suggestion, format string, args ...any) {
	if len(c.problems) < maxProblems {
		c.problems = append(c.problems, &Error{c.file, node.Line, fmt.Sprintf(format, args...), suggestion})
	}
}

// DecodesItself reports whether a type has its own way of reading YAML or text.
func DecodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[yaml.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func (c *conformer) value(node *yaml.Node, t reflect.Type, field Field) {
	switch t = pointee(t); {
	case IsNull(node), t.Kind() == reflect.Interface, t == reflect.TypeFor[yaml.Node]():
	case DecodesItself(t):
		c.custom(node, t, field)
	case t.Kind() == reflect.Struct:
		c.structure(node, t, field)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		c.list(node, t, field)
	case t.Kind() == reflect.Map:
		if c.isMapping(node, field) {
			for i := 0; i < len(node.Content); i += 2 {
				field.Key = node.Content[i].Value
				c.value(node.Content[i+1], t.Elem(), field)
			}
		}
	case node.Kind != yaml.ScalarNode:
		c.fail(node, `quote text that holds ": " or starts with [ or {`, "%s takes a single value", field.Key)
	default:
		c.scalar(node, t, field)
	}
}

func (c *conformer) custom(node *yaml.Node, t reflect.Type, field Field) {
	err := node.Decode(reflect.New(t).Interface())
	if problem, ok := errors.AsType[*Error](err); ok {
		c.fail(&yaml.Node{Line: cmp.Or(problem.Line, node.Line)}, problem.Suggestion, "%s: %s", field.Key, problem.Message)
	} else if err != nil {
		c.fail(node, "", "%s: %v", field.Key, err)
	}
}

func (c *conformer) list(node *yaml.Node, t reflect.Type, field Field) {
	if node.Kind != yaml.SequenceNode {
		*node = yaml.Node{Kind: yaml.SequenceNode, Line: node.Line, Content: []*yaml.Node{new(*node)}}
	}
	node.Content = slices.DeleteFunc(node.Content, func(item *yaml.Node) bool { return IsNull(item) && item.Value == "" })
	for i := 1; i < len(node.Content) && pointee(t.Elem()).Kind() == reflect.Struct; i++ {
		if before, item := node.Content[i-1], node.Content[i]; splitsNumber(before, item) {
			c.fail(item, "quote it, or put a space after the comma", "%s: YAML reads %s,%s as two entries", field.Key, before.Value, item.Value)
		}
	}
	for _, item := range node.Content {
		if IsNull(item) && !DecodesItself(pointee(t.Elem())) {
			item.Tag = "!!str" // In a list of words, "null" is a word.
		}
		c.value(item, t.Elem(), field)
	}
}

// splitsNumber reports whether only a thousands separator parts two items, as in [$1,286].
func splitsNumber(before, item *yaml.Node) bool {
	const digits = "0123456789"
	return before.Style == 0 && item.Style == 0 && item.Line == before.Line && item.Column == before.Column+utf8.RuneCountInString(before.Value)+1 &&
		strings.TrimRight(before.Value, digits) != before.Value && len(item.Value)-len(strings.TrimLeft(item.Value, digits)) == 3
}

func (c *conformer) isMapping(node *yaml.Node, field Field) bool {
	if node.Kind != yaml.MappingNode {
		c.fail(node, `write "key: value", with an ASCII colon and a space`, "%s takes keys with values", field.Key)
	}
	return node.Kind == yaml.MappingNode
}

func (c *conformer) structure(node *yaml.Node, t reflect.Type, parent Field) {
	fields := Fields(t)
	if short := slices.IndexFunc(fields, Field.Short); short >= 0 && node.Kind == yaml.ScalarNode {
		key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: fields[short].Key, Line: node.Line}
		*node = yaml.Node{Kind: yaml.MappingNode, Line: node.Line, Content: []*yaml.Node{key, new(*node)}}
	}
	if !c.isMapping(node, parent) {
		return
	}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if at := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key.Value && !f.Rest }); at >= 0 {
			c.value(value, fields[at].Type, fields[at])
		} else if at := slices.IndexFunc(fields, func(f Field) bool { return f.Rest }); at >= 0 {
			c.value(value, fields[at].Type.Elem(), Field{Key: key.Value})
		} else if len(c.problems) < maxProblems {
			c.fail(key, c.suggestKey(key.Value, fields), "unknown key %q in %s", key.Value, parent.Key)
		}
	}
}

func (c *conformer) suggestKey(key string, fields []Field) string {
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = field.Key
		if t := pointee(field.Type); t.Kind() == reflect.Struct && hasKey(t, key) && !DecodesItself(t) {
			return "it belongs under " + field.Key
		}
	}
	if c.root.Kind() == reflect.Struct && hasKey(c.root, key) {
		return "it belongs at the top level"
	}
	known := "the keys here are " + strings.Join(keys, ", ")
	if slices.ContainsFunc(fields, Field.Short) {
		known = `quote text that holds ": "; ` + known
	}
	return cmp.Or(Suggest(key, keys), known)
}

func hasKey(t reflect.Type, key string) bool {
	return slices.ContainsFunc(Fields(t), func(f Field) bool { return f.Key == key })
}

func (c *conformer) scalar(node *yaml.Node, t reflect.Type, field Field) {
	text := strings.TrimSpace(node.Value)
	switch {
	case t == reflect.TypeFor[time.Duration]():
		duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		if err != nil {
			c.fail(node, "write it with a unit, such as 30s, 5m or 2h", "%s: %q is not a duration", field.Key, text)
		}
		c.atLeast(node, duration.Seconds(), field)
		node.Tag, node.Value = "!!str", duration.String()
	case t.Kind() == reflect.String:
		node.Tag = "!!str"
		if allowed := field.OneOf(); allowed != nil {
			node.Value = strings.ToLower(text)
			if !slices.Contains(allowed, node.Value) {
				c.fail(node, cmp.Or(Suggest(text, allowed), "use one of "+strings.Join(allowed, ", ")), "%s cannot be %q", field.Key, text)
			}
		}
	case t.Kind() == reflect.Bool:
		var value bool
		if (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(&value) != nil {
			c.fail(node, "write true or false", "%s cannot be %q", field.Key, text)
		}
		node.Tag, node.Style, node.Value = "!!bool", 0, strconv.FormatBool(value)
	default:
		c.number(node, t, field)
	}
}

// number reads decimals only, so that 010 is ten and not YAML's octal eight.
func (c *conformer) number(node *yaml.Node, t reflect.Type, field Field) {
	text := strings.ReplaceAll(strings.TrimSpace(node.Value), "_", "")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		c.fail(node, "write digits and a decimal point only, such as 1500 or 0.5", "%s: %q is not a number", field.Key, node.Value)
		return
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		text = strconv.FormatInt(whole, 10)
	} else {
		text = strconv.FormatFloat(value, 'f', -1, 64)
	}
	node.Tag, node.Style, node.Value = "", 0, text
	target := reflect.New(t)
	if !target.Elem().CanFloat() && value != math.Trunc(value) || node.Decode(target.Interface()) != nil {
		c.fail(node, "write a whole number in range", "%s cannot be %s", field.Key, text)
	}
	c.atLeast(node, value, field)
}

func (c *conformer) atLeast(node *yaml.Node, value float64, field Field) {
	if least, err := strconv.ParseFloat(field.Tag.Get("min"), 64); err == nil && value < least {
		c.fail(node, fmt.Sprintf("use %v or more", least), "%s cannot be %s", field.Key, node.Value)
	}
}
