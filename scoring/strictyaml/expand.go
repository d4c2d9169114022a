package strictyaml

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	maxDepth = 100
	// maxAliased bounds what a file's aliases may expand to, in bytes of memory.
	maxAliased = 64 << 20
	nodeBytes  = 160
)

// expander copies a document without its aliases and merge keys.
type expander struct {
	file    string
	aliased int
}

func (e *expander) expand(node *yaml.Node, depth int, viaAlias bool) (*yaml.Node, error) {
	if viaAlias {
		e.aliased += nodeBytes + len(node.Value)
	}
	switch {
	case depth > maxDepth:
		return nil, &Error{e.file, node.Line, fmt.Sprintf("values are nested more than %d deep", maxDepth), "check for an alias inside its own anchor"}
	case e.aliased > maxAliased:
		return nil, &Error{e.file, node.Line, fmt.Sprintf("aliases expand to more than %d MiB", maxAliased>>20), "use fewer nested aliases"}
	case (node.Tag == "!!str" || node.Tag == "!!null") && node.Style == 0 && isReference(node.LineComment):
		return nil, &Error{e.file, node.Line, fmt.Sprintf("YAML reads %q as a comment", node.LineComment), "quote the whole value, or put a space after the # of a comment"}
	case node.Kind == yaml.AliasNode:
		return e.expand(node.Alias, depth+1, true)
	}
	out := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value, Line: node.Line, Column: node.Column}
	for _, child := range node.Content {
		expanded, err := e.expand(child, depth+1, viaAlias)
		if err != nil {
			return nil, err
		}
		out.Content = append(out.Content, expanded)
	}
	if out.Kind == yaml.MappingNode {
		return out, e.settleKeys(out)
	}
	return out, nil
}

// isReference knows a comment that was meant as text, such as the #123 or #W45 of an order.
func isReference(comment string) bool {
	rest := strings.TrimLeft(strings.TrimPrefix(comment, "#"), "ABCDEFGHIJKLMNOPQRSTUVWXYZ-")
	return rest != "" && rest[0] >= '0' && rest[0] <= '9'
}

// settleKeys makes a mapping's keys unique strings, and applies its merge keys.
func (e *expander) settleKeys(mapping *yaml.Node) error {
	var own, merged []*yaml.Node
	lines := make(map[string]int, len(mapping.Content)/2)
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch first, repeated := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return &Error{e.file, key.Line, "a key must be plain text", "quote text that starts with { or ["}
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case repeated:
			return &Error{e.file, key.Line, fmt.Sprintf("key %q repeats line %d", key.Value, first), "keep one, or start a new document with ---"}
		default:
			key.Tag, lines[key.Value] = "!!str", key.Line
			own = append(own, key, value)
		}
	}
	for _, source := range merged {
		if source.Kind != yaml.MappingNode {
			return &Error{e.file, source.Line, "<< merges only mappings", "point it at an anchor that has keys"}
		}
		for i := 0; i < len(source.Content); i += 2 {
			key := source.Content[i]
			if _, set := lines[key.Value]; !set {
				lines[key.Value] = key.Line
				own = append(own, key, source.Content[i+1])
			}
		}
	}
	mapping.Content = own
	return nil
}
