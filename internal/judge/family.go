package judge

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/wirescore/wirescore/step"
)

// families lists the words that mark a family in a model's name. A distilled model has two.
var families = [][]string{
	{"gpt", "chatgpt", "codex", "openai"},
	{"claude", "anthropic", "opus", "sonnet", "haiku"},
	{"gemini", "gemma"},
	{"llama", "codellama"},
	{"qwen", "qwq", "qvq"},
	{"deepseek"},
	{"mistral", "mixtral", "ministral", "codestral", "magistral", "devstral", "pixtral"},
	{"glm", "chatglm"},
	{"kimi", "moonshot"},
	{"grok"},
	{"nova", "titan"},
}

// familiesOf reads a model's name. That of an unknown model is its first word.
func familiesOf(model string) []string {
	name := strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
	if len(name) > 1 && name[0] == 'o' && unicode.IsDigit(rune(name[1])) {
		name = "gpt"
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	var found []string
	for _, marks := range families {
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(marks, word) }) {
			found = append(found, marks[0])
		}
	}
	if found == nil {
		return words[:min(1, len(words))]
	}
	return found
}

// relativeIn returns one of a run's models that is of this judge's family, or "".
func (m Model) relativeIn(run *step.Run) string {
	own := familiesOf(cmp.Or(m.Family, m.Model))
	seen := map[string]bool{"": true}
	for i := range run.Steps {
		s := &run.Steps[i]
		for _, model := range [...]string{s.Model, s.ResponseModel} {
			if seen[model] || s.Operation == "embeddings" {
				continue
			}
			seen[model] = true
			if model == m.Model || slices.ContainsFunc(familiesOf(model), func(f string) bool { return slices.Contains(own, f) }) {
				return model
			}
		}
	}
	return ""
}
