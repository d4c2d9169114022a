package world

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
)

// scope is what an expression can see.
type scope struct {
	Args    record                      `expr:"args"`
	Row     record                      `expr:"row"`
	Rows    []any                       `expr:"rows"`
	Total   int                         `expr:"total"`
	Parent  record                      `expr:"parent"`
	World   record                      `expr:"world"`
	Now     string                      `expr:"now"`
	Today   string                      `expr:"today"`
	DaysAgo func(days int) string       `expr:"days_ago"`
	NextID  func(collection string) any `expr:"next_id"`
}

func newScope(state, args record, now time.Time) scope {
	return scope{
		Args: args, World: state, Now: now.Format(time.RFC3339), Today: now.Format(time.DateOnly),
		DaysAgo: func(days int) string { return now.AddDate(0, 0, -days).Format(time.DateOnly) },
		NextID: func(collection string) any {
			rows, _ := state[collection].([]any)
			return nextID(rows)
		},
	}
}

// programs holds compiled expressions by their source. It is filled while a
// suite is prepared and only read afterwards.
type programs map[string]*vm.Program

func (p programs) compile(source string) error {
	if source == "" || p[source] != nil {
		return nil
	}
	program, err := expr.Compile(source, expr.Env(scope{}), expr.DisableBuiltin("now"))
	if err != nil {
		return expressionError(source, err)
	}
	p[source] = program
	return nil
}

// compileTemplate compiles each ${…} in the strings of a value.
func (p programs) compileTemplate(value any) error {
	_, err := fill(value, func(source string) (any, error) { return nil, p.compile(source) })
	return err
}

func (p programs) eval(source string, in scope) (any, error) {
	value, err := expr.Run(p[source], in)
	if err != nil {
		return nil, expressionError(source, err)
	}
	return value, nil
}

// holds evaluates a condition. An absent one holds, and a missing value does not.
func (p programs) holds(source string, in scope) (bool, error) {
	if source == "" {
		return true, nil
	}
	value, err := p.eval(source, in)
	return value != nil && value != false, err
}

func (p programs) render(template any, in scope) (any, error) {
	return fill(template, func(source string) (any, error) { return p.eval(source, in) })
}

func expressionError(source string, err error) error {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("the expression %q: %s", source, cause)
}

// fill copies a value, with each ${…} in its strings replaced by what eval gives.
func fill(template any, eval func(source string) (any, error)) (filled any, err error) {
	switch template := template.(type) {
	case string:
		return fillText(template, eval)
	case []any:
		list := make([]any, len(template))
		for i, item := range template {
			if list[i], err = fill(item, eval); err != nil {
				return nil, err
			}
		}
		return list, nil
	case record:
		fields := maps.Clone(template)
		for name, item := range template {
			if fields[name], err = fill(item, eval); err != nil {
				return nil, err
			}
		}
		return fields, nil
	default:
		return template, nil
	}
}

// fillText keeps the type of a value that is the whole string. "$${" is a literal "${".
func fillText(template string, eval func(source string) (any, error)) (any, error) {
	var out strings.Builder
	for rest := template; ; {
		before, after, found := strings.Cut(rest, "${")
		if !found {
			return out.String() + rest, nil
		}
		if literal, escaped := strings.CutSuffix(before, "$"); escaped {
			out.WriteString(literal + "${")
			rest = after
			continue
		}
		end := closingBrace(after)
		if end <= 0 {
			return nil, errors.New(`a "${" is empty or never closed; write "$${" for the characters themselves`)
		}
		value, err := eval(after[:end])
		if err != nil || end+len("${}") == len(template) {
			return value, err
		}
		out.WriteString(before + text(value))
		rest = after[end+1:]
	}
}

// closingBrace finds the brace that ends an expression, past those in its strings and maps.
func closingBrace(source string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth == 0:
			return i
		case c == '}':
			depth--
		}
	}
	return -1
}
