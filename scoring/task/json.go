package task

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
)

// JSON is any value written in YAML, held as JSON with its keys in order. What
// JSON would change stays text as written: 2026-03-01, 007, 0x1F and 1_000.
type JSON []byte

// UnmarshalYAML implements [yaml.Unmarshaler].
func (j *JSON) UnmarshalYAML(node *yaml.Node) error {
	*j = appendJSON(nil, node)
	return nil
}

// MarshalYAML implements [yaml.Marshaler].
func (j JSON) MarshalYAML() (any, error) {
	return yamlOf(gjson.ParseBytes(j)), nil
}

// MarshalJSON implements [json.Marshaler].
func (j JSON) MarshalJSON() ([]byte, error) {
	return json.RawMessage(j).MarshalJSON()
}

// UnmarshalJSON implements [json.Unmarshaler].
func (j *JSON) UnmarshalJSON(data []byte) error {
	*j = bytes.Clone(data)
	return nil
}

func appendJSON(out []byte, node *yaml.Node) []byte {
	switch node.Kind {
	case yaml.AliasNode:
		return appendJSON(out, node.Alias)
	case yaml.ScalarNode:
		return appendScalar(out, node)
	}
	brackets := "[]"
	if node.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			out = append(out, ':')
		} else if i > 0 {
			out = append(out, ',')
		}
		out = appendJSON(out, child)
	}
	return append(out, brackets[1])
}

func appendScalar(out []byte, node *yaml.Node) []byte {
	switch node.ShortTag() {
	case "!!null":
		return append(out, "null"...)
	case "!!bool":
		return strconv.AppendBool(out, strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		if gjson.Valid(node.Value) {
			return append(out, node.Value...)
		}
	}
	return gjson.AppendJSONString(out, node.Value)
}

func yamlOf(value gjson.Result) *yaml.Node {
	switch {
	case value.Type == gjson.String:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value.Str}
	case value.Type == gjson.Null:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case value.Type != gjson.JSON:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	if value.IsObject() {
		node.Kind = yaml.MappingNode
	}
	for key, item := range value.ForEach {
		if node.Kind == yaml.MappingNode {
			node.Content = append(node.Content, yamlOf(key))
		}
		node.Content = append(node.Content, yamlOf(item))
	}
	return node
}
