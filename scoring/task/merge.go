package task

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/scoring/strictyaml"
)

// merge lays one value over another, changing neither. Mappings merge key by
// key, null removes an inherited key, and anything else replaces it.
func merge(base, over *yaml.Node) *yaml.Node {
	if base.Kind != yaml.MappingNode || over.Kind != yaml.MappingNode {
		return over
	}
	out := &yaml.Node{Kind: yaml.MappingNode, Line: over.Line}
	fresh := make(map[string]*yaml.Node, len(over.Content)/2)
	for pair := range slices.Chunk(over.Content, 2) {
		fresh[pair[0].Value] = pair[1]
	}
	for pair := range slices.Chunk(base.Content, 2) {
		if value := fresh[pair[0].Value]; value == nil {
			out.Content = append(out.Content, pair...)
		} else if !strictyaml.IsNull(value) {
			out.Content = append(out.Content, pair[0], merge(pair[1], value))
		}
		delete(fresh, pair[0].Value)
	}
	for pair := range slices.Chunk(over.Content, 2) {
		if fresh[pair[0].Value] != nil {
			out.Content = append(out.Content, pair...)
		}
	}
	return out
}

func without(mapping *yaml.Node, key string) *yaml.Node {
	out := &yaml.Node{Kind: yaml.MappingNode, Line: mapping.Line}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value != key {
			out.Content = append(out.Content, pair...)
		}
	}
	return out
}

// appendCanonical writes a value so that the order of keys, quoting, comments
// and a block of text's last newline make no difference.
func appendCanonical(out []byte, node *yaml.Node) []byte {
	children := node.Content
	switch node.Kind {
	case yaml.ScalarNode:
		return appendScalar(out, &yaml.Node{Kind: node.Kind, Tag: node.ShortTag(), Value: strings.TrimRight(node.Value, "\n")})
	case yaml.MappingNode:
		pairs := slices.Collect(slices.Chunk(children, 2))
		slices.SortFunc(pairs, func(a, b []*yaml.Node) int { return strings.Compare(a[0].Value, b[0].Value) })
		children = slices.Concat(pairs...)
	}
	out = append(strconv.AppendInt(out, int64(node.Kind), 10), '(')
	for _, child := range children {
		out = append(appendCanonical(out, child), ',')
	}
	return append(out, ')')
}
