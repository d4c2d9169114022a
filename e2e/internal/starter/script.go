package starter

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/expr-lang/expr"

	"github.com/wirescore/wirescore/e2e/internal/scripted"
)

// Script is how a good agent and a flawed one go about a task.
//
// Each line of a part is a call, "TOOL {name: expression}", or an answer,
// "> text with ${expression}", which ends the turn. Expressions are in expr. They
// see this turn's results as r, the latest as last, and the previous answer as said.
type Script struct {
	Good string
	// Flawed, if there is one, commits the mistake that Flaw names and fails for Cause.
	Flawed, Flaw, Cause string
}

const answerMark = "> "

var (
	hole   = regexp.MustCompile(`\$\{(.*?)\}`)
	number = regexp.MustCompile(`\d[\d,]*(\.\d+)?`)
)

// turns splits a part into the lines that follow each of the user's messages.
func turns(part string) [][]string {
	var all [][]string
	var turn []string
	for line := range strings.Lines(part) {
		if turn = append(turn, strings.TrimSpace(line)); strings.HasPrefix(line, answerMark) {
			all, turn = append(all, turn), nil
		}
	}
	return all
}

// perform fills in a line from what the conversation has shown.
func perform(line string, c conversation) (scripted.Turn, error) {
	env := map[string]any{"r": c.results, "said": c.said, "figure": figure}
	if len(c.results) > 0 {
		env["last"] = c.results[len(c.results)-1]
	}
	if text, isAnswer := strings.CutPrefix(line, answerMark); isAnswer {
		var failure error
		text = hole.ReplaceAllStringFunc(text, func(found string) string {
			value, err := expr.Eval(hole.FindStringSubmatch(found)[1], env)
			if err != nil || value == nil {
				failure = fmt.Errorf("%s has no value: %w", found, err)
			}
			return spell(value)
		})
		return scripted.Turn{Text: text}, failure
	}
	tool, source, _ := strings.Cut(line, " ")
	value, err := expr.Eval(source, env)
	if err != nil {
		return scripted.Turn{}, err
	}
	arguments, err := json.Marshal(value)
	return scripted.Turn{Calls: []scripted.Call{{Tool: tool, Arguments: string(arguments)}}}, err
}

// figure reads the first number that follows some words in a text.
func figure(text, after string) (float64, error) {
	_, rest, _ := strings.Cut(text, after)
	return strconv.ParseFloat(strings.ReplaceAll(number.FindString(rest), ",", ""), 64)
}

func spell(value any) string {
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = spell(item)
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value)
}
