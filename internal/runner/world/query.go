package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/scoring/task"
)

// selected gives the positions of the records that an operation picks.
func (p programs) selected(op *task.Operation, rows []any, in scope) ([]int, error) {
	var picked []int
	for i, row := range rows {
		in.Row, _ = row.(record)
		if !matchesArguments(op, in.Row, in.Args) {
			continue
		}
		if ok, err := p.holds(op.Where, in); err != nil {
			return nil, err
		} else if ok {
			picked = append(picked, i)
		}
	}
	if op.Sort != "" {
		name, descending := strings.CutPrefix(op.Sort, "-")
		slices.SortStableFunc(picked, func(a, b int) int {
			if descending {
				a, b = b, a
			}
			return compare(field(rows[a], name), field(rows[b], name))
		})
	}
	return picked, nil
}

// matchesArguments applies by, search and between. An argument that was left out filters nothing.
func matchesArguments(op *task.Operation, row, args record) bool {
	for name, argument := range op.By {
		if given(args[argument]) && !same(field(row, name), args[argument]) {
			return false
		}
	}
	for argument, fields := range op.Search {
		if !mentions(row, fields, text(args[argument])) {
			return false
		}
	}
	for name, bounds := range op.Between {
		if !within(field(row, name), args[bounds[0]], args[bounds[1]]) {
			return false
		}
	}
	return true
}

// given is false for the null and the empty text that models send for optional arguments.
func given(argument any) bool {
	list, isList := argument.([]any)
	return argument != nil && argument != "" && (!isList || len(list) > 0)
}

// field reads a dotted path.
func field(value any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		fields, _ := value.(record)
		value = fields[name]
	}
	return value
}

// same ignores case and the difference between 42 and "42". A list stands for any of its items.
func same(a, b any) bool {
	if list, ok := a.([]any); ok {
		return slices.ContainsFunc(list, func(item any) bool { return same(item, b) })
	}
	if list, ok := b.([]any); ok {
		return same(list, a)
	}
	return strings.EqualFold(text(a), text(b))
}

// mentions says whether each word of a query is somewhere in the named fields.
func mentions(row record, fields []string, query string) bool {
	var all strings.Builder
	for _, name := range fields {
		all.WriteString(strings.ToLower(text(field(row, name))) + "\n")
	}
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(all.String(), word) {
			return false
		}
	}
	return true
}

// within includes both bounds. As an upper bound, a day or a month includes all of itself.
func within(value, low, high any) bool {
	if given(low) && (value == nil || compare(value, low) < 0) {
		return false
	}
	if !given(high) {
		return true
	}
	moment, isText := value.(string)
	return value != nil && (compare(value, high) <= 0 || isText && strings.HasPrefix(moment, text(high)))
}

func compare(a, b any) int {
	x, y := text(a), text(b)
	first, errFirst := strconv.ParseFloat(x, 64)
	second, errSecond := strconv.ParseFloat(y, 64)
	if errFirst == nil && errSecond == nil {
		return cmp.Compare(first, second)
	}
	return cmp.Compare(x, y)
}

// project keeps the named fields of each record, or all of them if none is named.
func project(rows []any, fields []string) []any {
	if len(fields) == 0 {
		return rows
	}
	kept := make([]any, len(rows))
	for i, row := range rows {
		whole, _ := row.(record)
		part := maps.Clone(whole)
		maps.DeleteFunc(part, func(name string, _ any) bool { return !slices.Contains(fields, name) })
		kept[i] = part
	}
	return kept
}

// nextID follows the highest id of a collection, in the same style: T-0041 gives T-0042.
func nextID(rows []any) any {
	var next any = 1
	highest := 0
	for _, row := range rows {
		id := field(row, "id")
		prefix := strings.TrimRight(text(id), "0123456789")
		digits := text(id)[len(prefix):]
		number, err := strconv.Atoi(digits)
		if err != nil || number < highest {
			continue
		}
		highest, next = number, number+1
		if _, isText := id.(string); isText {
			next = fmt.Sprintf("%s%0*d", prefix, len(digits), number+1)
		}
	}
	return next
}
