package wire

import (
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
)

// geminiState holds what Gemini spreads over several events.
type geminiState struct {
	// open is a call whose arguments come as values at JSON paths.
	open    *call
	paths   []partialArgument
	queries []byte
	usage   []byte
}

type partialArgument struct {
	path string
	text rawjson.Text
	// literal is set for a value that is no string.
	literal []byte
}

// addPartial reads a functionCall that is part of a split call, and reports whether it was.
func (g *geminiState) addPartial(r *replyBuilder, fragment value) bool {
	if !fragment.Exists() {
		return false
	}
	name, more, partial := fragment.Get("name").String(), fragment.Get("willContinue").True(), fragment.Get("partialArgs")
	if name != "" {
		g.closeCall(r)
		if !more && !partial.Exists() {
			return false
		}
		g.open = &call{index: -1, id: fragment.Get("id").String(), name: name}
	}
	if g.open == nil {
		return true
	}
	g.open.addArguments(fragment.Get("args"))
	for argument := range partial.Items() {
		g.addArgument(argument)
	}
	if !more {
		g.closeCall(r)
	}
	return true
}

func (g *geminiState) addArgument(argument value) {
	path := argument.Get("jsonPath").String()
	if n := len(g.paths); n == 0 || g.paths[n-1].path != path {
		g.paths = append(g.paths, partialArgument{path: path})
	}
	last := &g.paths[len(g.paths)-1]
	last.text.Add(argument.Get("stringValue"))
	if literal := argument.Any("numberValue", "boolValue"); literal != nil {
		last.literal = literal.Copy()
	} else if argument.Get("nullValue") != nil {
		last.literal = []byte("null")
	}
}

func (g *geminiState) closeCall(r *replyBuilder) {
	if g.open == nil {
		return
	}
	if len(g.paths) > 0 {
		var root argumentNode
		for _, argument := range g.paths {
			root.at(argument.path).add(argument)
		}
		g.open.whole = root.appendJSON(nil)
	}
	r.calls = append(r.calls, *g.open)
	g.open, g.paths = nil, nil
}

func (g *geminiState) flush(r *replyBuilder) {
	g.closeCall(r)
	geminiUsage(r, g.usage)
	if g.queries != nil {
		r.calls = append(r.calls, call{name: "google_search", whole: g.queries, hosted: true})
		g.queries = nil
	}
}

// argumentNode is a value that is being put together from its leaves.
type argumentNode struct {
	partialArgument
	array    bool
	keys     []string
	children map[string]*argumentNode
}

// at returns the node at a JSON path such as $.items[0]['a.b'], creating it if need be.
func (n *argumentNode) at(path string) *argumentNode {
	const deepest = 64
	path = strings.TrimPrefix(path, "$")
	for depth := 0; path != "" && depth < deepest; depth++ {
		var key string
		switch {
		case strings.HasPrefix(path, "['"), strings.HasPrefix(path, `["`):
			key, path, _ = strings.Cut(path[2:], path[1:2]+"]")
		case path[0] == '[':
			key, path, _ = strings.Cut(path[1:], "]")
			_, err := strconv.Atoi(key)
			n.array = err == nil
		default:
			path = strings.TrimPrefix(path, ".")
			end := strings.IndexAny(path+".", ".[")
			key, path = path[:end], path[end:]
		}
		n = n.child(key)
	}
	return n
}

func (n *argumentNode) child(key string) *argumentNode {
	if n.children[key] == nil {
		if n.children == nil {
			n.children = map[string]*argumentNode{}
		}
		n.keys, n.children[key] = append(n.keys, key), new(argumentNode)
	}
	return n.children[key]
}

func (n *argumentNode) add(part partialArgument) {
	n.text, n.literal = append(n.text, part.text...), part.literal
}

func (n *argumentNode) appendJSON(out []byte) []byte {
	switch {
	case n.literal != nil:
		return append(out, n.literal...)
	case n.keys == nil:
		return append(out, rawjson.Quote(n.text.String())...)
	}
	brackets := "{}"
	if n.array {
		brackets = "[]"
	}
	out = append(out, brackets[0])
	for i, key := range n.keys {
		if i > 0 {
			out = append(out, ',')
		}
		if !n.array {
			out = append(append(out, rawjson.Quote(key)...), ':')
		}
		out = n.children[key].appendJSON(out)
	}
	return append(out, brackets[1])
}
