package scoring

import (
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/intent"
)

// relation says whether a later call pursues the goal of one that failed.
type relation int

const (
	unrelated relation = iota
	perhapsSameGoal
	sameGoal
)

func (r *review) relate(failed, c *call) relation {
	switch {
	case slices.Contains(failed.tool.Substitutes, c.Name):
		return sameGoal
	case together(failed, c) || c.tool.Kind == intent.Answers && c.Name != failed.Name:
		return unrelated
	case r.run.ContentOmitted:
		return relateUnread(failed, c)
	case failed.Name != c.Name:
		return r.relateSubstitute(failed, c)
	case c.tool.Kind == intent.Executes:
		return relateCommands(failed, c)
	case c.onlyLooks() != failed.onlyLooks():
		return unrelated
	}
	// The same tool with other arguments is a correction, unless it is about another thing that was known all along.
	dropped, added := failed.valuesNotIn(c), c.valuesNotIn(failed)
	keepsID := slices.ContainsFunc(failed.values(), func(f field) bool { return f.isID() && c.hasValue(f.value) })
	told := func(f field) bool { return f.names() && r.toldBy(f, failed.index) }
	switch {
	case keepsID || len(dropped) == 0 || len(added) == 0 || intent.FaultOf(failed.Result) == intent.BadArguments:
		return sameGoal
	case slices.ContainsFunc(dropped, told) && slices.ContainsFunc(added, func(f field) bool { return told(f) && !respelled(f, dropped) }):
		return unrelated
	}
	given := func(f field) bool { return f.isID() && !respelled(f, dropped) && r.given(f, failed.index) }
	if slices.ContainsFunc(added, given) && slices.ContainsFunc(dropped, func(f field) bool { return f.isID() && r.given(f, failed.index) }) {
		return perhapsSameGoal
	}
	return sameGoal
}

// relateUnread goes by the order of the calls alone. The same tool again is a correction,
// unless it runs any command, or had just worked for another item, as in a batch.
func relateUnread(failed, c *call) relation {
	if failed.Name != c.Name || c.tool.Kind == intent.Executes {
		return perhapsSameGoal
	}
	calls := failed.thread.calls
	at, _ := slices.BinarySearchFunc(calls, failed.index, func(c *call, index int) int { return c.index - index })
	if at > 0 && calls[at-1].Name == failed.Name && calls[at-1].ok() && calls[at-1].turn == failed.turn {
		return perhapsSameGoal
	}
	return sameGoal
}

// respelled reports whether a value is another way to write one of the others, as #W1 is of W1.
func respelled(f field, others []field) bool {
	return slices.ContainsFunc(others, func(o field) bool {
		return holds(intent.Text(o.value), f) || holds(intent.Text(f.value), o)
	})
}

// relateCommands compares what two calls of a shell or interpreter run.
func relateCommands(failed, c *call) relation {
	command := func(c *call) intent.Text {
		text := string(c.text())
		if _, rest, ok := strings.Cut(text, "&& "); ok && strings.HasPrefix(text, "cd ") {
			text = rest
		}
		if setting, rest, ok := strings.Cut(text, " "); ok && strings.Contains(setting, "=") {
			text = rest
		}
		return intent.Text(text)
	}
	a, b := command(failed), command(c)
	program := func(command intent.Text) string {
		for word := range command.Words() {
			return strings.TrimRight(word, "0123456789")
		}
		return ""
	}
	sameProgram := program(a) == program(b)
	if alike := similarity(a.Vocabulary(), b.Vocabulary()); sameProgram && alike >= 0.3 || alike >= 0.85 || b.Has(strings.TrimSpace(string(a))) {
		return sameGoal
	}
	return perhapsSameGoal
}

// relateSubstitute decides whether another tool does the failed one's job: the same sort of action, on the same thing.
func (r *review) relateSubstitute(failed, c *call) relation {
	a, b := failed.tool, c.tool
	general := b.Kind == intent.Executes || b.Kind == intent.Unknown && !b.writes()
	if a.changes() != b.changes() && !general {
		return unrelated
	}
	text := c.text()
	sameTarget := len(failed.values()) == 0 || namesValue(failed, text)
	about := intent.Read(strings.ReplaceAll(c.Name, "_", " ")+" "+strings.Join(b.Nouns, " ")) + "\n" + text
	sameObject := about.NamesObject(a.Action) || len(b.Nouns) == 0 && len(failed.values()) > 0 ||
		about.Has("backup", "fallback", "mirror", "replica", "cache*", "legacy", "alt", "web search", "search web")
	switch {
	case sameTarget && intent.FaultOf(failed.Result) == intent.NoSuchTool:
		return sameGoal
	case a.changes() && sameTarget && (a.SameVerb(b.Action) || general && about.Names(a.Action)):
		return sameGoal
	case a.changes() && !general && !a.SameVerb(b.Action):
		return unrelated
	case !a.changes() && sameObject && (sameTarget || r.servesSameRequest(failed, c)):
		return sameGoal
	case sameTarget || sameObject || general:
		return perhapsSameGoal
	}
	return unrelated
}

// servesSameRequest reports whether a lookup by other means, such as by name instead of by email, followed at once.
func (r *review) servesSameRequest(failed, c *call) bool {
	sameKey := slices.ContainsFunc(failed.values(), func(f field) bool {
		return slices.ContainsFunc(c.values(), func(g field) bool { return g.key == f.key })
	})
	found := namesID(failed, c.resultStart())
	return found || !sameKey && failed.tool.Verb == c.tool.Verb && len(failed.tool.Nouns) > 0 && len(c.tool.Nouns) > 0 && failed.tool.Nouns[0] == c.tool.Nouns[0]
}
