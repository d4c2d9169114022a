package scoring

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/intent"
)

const (
	// longestName is the longest value that is taken to name something.
	longestName = 100
	// mostValues bounds the values that are read from one call's arguments.
	mostValues = 64
)

// field is one string or number among a call's arguments, in lower case.
type field struct {
	// key is the top-level argument that holds it.
	key   string
	value string
}

// names reports whether the value picks something out, as an id, a path or a city does.
func (f field) names() bool {
	return len(f.value) >= 2 && len(f.value) <= longestName && strings.Count(f.value, " ") <= 3
}

// isID reports whether the value is an identifier rather than a word or an amount.
func (f field) isID() bool {
	if !f.names() || strings.Contains(f.value, " ") {
		return false
	}
	key := strings.ToLower(f.key)
	isNumber := strings.Trim(f.value, "0123456789.-:") == ""
	return strings.HasSuffix(key, "id") || strings.HasSuffix(key, "ids") || !isNumber && strings.ContainsAny(f.value, "0123456789@/.")
}

// values lists the call's arguments. Most calls are never asked.
func (c *call) values() []field {
	if c.fields == nil {
		c.fields = appendFields([]field{}, "", gjson.ParseBytes(c.Arguments), 0)
	}
	return c.fields
}

func appendFields(fields []field, key string, value gjson.Result, depth int) []field {
	const deepest = 6
	switch {
	case value.Type == gjson.String || value.Type == gjson.Number:
		return append(fields, field{key, strings.TrimSpace(string(intent.Read(value.String())))})
	case value.Type == gjson.JSON && depth < deepest:
		value.ForEach(func(name, item gjson.Result) bool {
			if depth == 0 {
				key = name.Str
			}
			fields = appendFields(fields, key, item, depth+1)
			return len(fields) < mostValues
		})
	}
	return fields
}

func (c *call) hasValue(value string) bool {
	return slices.ContainsFunc(c.values(), func(f field) bool { return f.value == value })
}

// valuesNotIn lists the values that the other call lacks.
func (c *call) valuesNotIn(other *call) []field {
	return slices.DeleteFunc(slices.Clone(c.values()), func(f field) bool { return other.hasValue(f.value) })
}

// resultStart is the part of a result that says what it is about.
func (c *call) resultStart() intent.Text { return intent.Read(c.Result[:min(len(c.Result), 4096)]) }

// text joins the call's values.
func (c *call) text() intent.Text {
	var text strings.Builder
	for _, f := range c.values() {
		text.WriteString(f.value)
		text.WriteByte('\n')
	}
	return intent.Text(text.String())
}

// holds reports whether a text holds an argument's value, which may be written with spaces or without a leading #.
func holds(text intent.Text, f field) bool {
	value := strings.TrimRight(strings.TrimLeft(f.value, "#"), "*")
	return text.Has(value) || strings.Contains(value, "_") && text.Has(strings.ReplaceAll(value, "_", " "))
}

// almostSame reports whether two calls of one tool, which got the same result, ask for the same thing.
func (r *review) almostSame(a, b *call) bool {
	// A long reply that does not change says that the edits between two long requests made no difference.
	const long = 200
	if min(len(a.Arguments), len(b.Arguments), len(b.Result)) >= long && sameSubject(a, b) &&
		similarity(intent.Read(string(a.Arguments)).Vocabulary(), intent.Read(string(b.Arguments)).Vocabulary()) >= (1+r.rubric.Loops.Similarity)/2 {
		return true
	}
	onlyA, onlyB := a.valuesNotIn(b), b.valuesNotIn(a)
	if len(onlyB) > 0 && len(onlyB) < len(b.values()) && len(onlyA) == len(onlyB) && !slices.ContainsFunc(onlyB, func(f field) bool { return !r.madeUp(f, b) }) {
		return true
	}
	if !b.tool.reads() || len(onlyA) != 1 || len(onlyB) != 1 {
		return false
	}
	// A query that only gains, loses or reorders words is reworded. One that swaps a word is about something else.
	x, y := intent.Text(onlyA[0].value), intent.Text(onlyB[0].value)
	wordsA, wordsB := x.Vocabulary(), y.Vocabulary()
	shared := intent.Shared(wordsA, wordsB)
	return shared >= 2 && shared == min(len(wordsA), len(wordsB)) && similarity(wordsA, wordsB) >= r.rubric.Loops.Similarity &&
		slices.Equal(x.Identifiers(), y.Identifiers())
}

// sameSubject reports whether two calls agree in every short top-level argument, such as a path or a recipient.
func sameSubject(a, b *call) bool {
	subject := func(c *call) (short []string) {
		gjson.ParseBytes(c.Arguments).ForEach(func(_, value gjson.Result) bool {
			if len(value.Raw) <= longestName {
				short = append(short, value.Raw)
			}
			return true
		})
		slices.Sort(short)
		return short
	}
	return slices.Equal(subject(a), subject(b))
}

// onlyLooks reports whether a tool with several operations was asked for one that reads.
func (c *call) onlyLooks() bool {
	return slices.ContainsFunc(c.values(), func(f field) bool {
		return slices.Contains([]string{"command", "action", "operation", "method"}, f.key) && f.names() && intent.ActionOf(f.value).Kind == intent.Reads
	})
}

// similarity is the Dice coefficient of two vocabularies.
func similarity(a, b []string) float64 {
	return 2 * float64(intent.Shared(a, b)) / float64(max(1, len(a)+len(b)))
}

// madeUp reports whether an argument is a fresh request id or timestamp that nobody gave the agent.
func (r *review) madeUp(f field, c *call) bool {
	switch strings.ReplaceAll(strings.ToLower(f.key), "_", "") {
	case "requestid", "reqid", "traceid", "correlationid", "timestamp", "ts", "now", "requestedat", "sentat":
		return !r.given(f, c.index)
	}
	return false
}
