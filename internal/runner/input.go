package runner

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/wirescore/wirescore/scoring/task"
)

var (
	englishNoise = []string{
		"Sorry for any typos, I'm writing this on the train.",
		"By the way, the coffee machine on our floor is broken again.",
		"It has been raining here all week, which is neither here nor there.",
		"Unrelated, but a colleague has just come back from a hiking trip and won't stop talking about it.",
	}
	chineseNoise = []string{
		"不好意思，我在地铁上打字，可能有错别字。",
		"顺便说一句，我们这层的咖啡机又坏了。",
		"这边下了一个星期的雨，跟这事没关系。",
		"题外话，同事刚爬山回来，一直在说这件事。",
	}

	listItem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*[-*•] .*`) })
	sentence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\S.*?(?:[。！？]+|[.!?]+(?:\s+|$)|$)`) })
)

// inputOf gives a trial its input and the name of its variant. The first trial
// gets the original, and the others take turns with the variants.
func inputOf(t *task.Task, shared []task.InputVariant, trial int, random *rand.Rand) (input, name string) {
	variants := slices.Concat(t.InputVariants, shared)
	turn := (trial - 1) % (len(variants) + 1)
	if turn == 0 {
		return t.Input, ""
	}
	variant := variants[turn-1]
	input = strings.TrimSpace(cmp.Or(variant.Text, t.Input))
	var changes []string
	if variant.Text != "" {
		changes = append(changes, fmt.Sprintf("rewording %d", turn))
	}
	if variant.Reorder {
		if reordered := reorder(input, random); reordered != input {
			input, changes = reordered, append(changes, "reorder")
		}
	}
	if variant.Noise != "" {
		input, changes = addNoise(input, variant.Noise, random), append(changes, "noise")
	}
	return input, strings.Join(changes, ", ")
}

// reorder rotates the items of a bulleted list, or else the sentences. Text of several lines with no such list may be code or steps, and stays.
func reorder(input string, random *rand.Rand) string {
	if items := listItem().FindAllString(input, -1); len(items) > 1 {
		next := random.IntN(len(items) - 1)
		return listItem().ReplaceAllStringFunc(input, func(string) string {
			next++
			return items[next%len(items)]
		})
	}
	sentences := sentence().FindAllString(input, -1)
	if len(sentences) < 2 || strings.Contains(input, "\n") {
		return input
	}
	for i := range sentences {
		sentences[i] = strings.TrimSpace(sentences[i])
	}
	first := 1 + random.IntN(len(sentences)-1)
	if last := &sentences[len(sentences)-1]; strings.TrimRight(*last, ".!?。！？") == *last {
		*last += choose(input, ".", "。")
	}
	return strings.Join(slices.Concat(sentences[first:], sentences[:first]), choose(input, " ", ""))
}

func addNoise(input, noise string, random *rand.Rand) string {
	if noise == "auto" {
		remarks := choose(input, englishNoise, chineseNoise)
		noise = remarks[random.IntN(len(remarks))]
	}
	if random.IntN(2) == 0 {
		return noise + "\n" + input
	}
	return input + "\n" + noise
}

// choose picks by the language of the input.
func choose[T any](input string, english, chinese T) T {
	if strings.ContainsFunc(input, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return chinese
	}
	return english
}
