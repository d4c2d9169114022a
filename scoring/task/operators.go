package task

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/strictyaml"
)

var operators = []string{
	"$any", "$absent", "$not", "$one_of", "$regex", "$contains", "$ignore_case",
	"$gt", "$gte", "$lt", "$lte", "$near", "$within", "$ordered", "$length", "$exact",
}

// isOperator tells operators from keys. A key that starts with $ is written with two.
func isOperator(key string) bool {
	return strings.HasPrefix(key, "$") && !strings.HasPrefix(key, "$$")
}

func compileOperator(name string, operand, siblings gjson.Result) (matcher, error) {
	switch name {
	case "$any", "$absent":
		if !operand.IsBool() {
			return nil, fmt.Errorf("%s takes true or false", name)
		}
		present := operand.Bool() == (name == "$any")
		return func(got gjson.Result) bool { return (got.Type != gjson.Null) == present }, nil
	case "$not":
		fits, err := compile(operand)
		return func(got gjson.Result) bool { return !fits(got) }, err
	case "$one_of":
		options, err := compileEach(operand)
		return func(got gjson.Result) bool {
			return slices.ContainsFunc(options, func(fits matcher) bool { return fits(got) })
		}, err
	case "$regex":
		expression, err := regexp.Compile(literal(operand))
		return func(got gjson.Result) bool { return got.Exists() && expression.MatchString(literal(got)) }, err
	case "$contains":
		return compileContains(operand)
	case "$ignore_case":
		return func(got gjson.Result) bool {
			return strings.EqualFold(strings.TrimSpace(literal(got)), literal(operand))
		}, nil
	case "$gt", "$gte", "$lt", "$lte":
		return compileBound(name, operand)
	case "$near", "$within":
		return compileNear(siblings)
	case "$ordered":
		items, err := compileEach(operand)
		return func(got gjson.Result) bool {
			list, ok := listOf(got)
			return ok && len(list) == len(items) && fitInOrder(items, list)
		}, err
	case "$length":
		fits, err := compile(operand)
		return func(got gjson.Result) bool {
			got = unquoted(got)
			return got.Type == gjson.JSON && fits(gjson.Parse(fmt.Sprint(size(got))))
		}, err
	case "$exact":
		return func(got gjson.Result) bool { return identical(operand, got) }, nil
	}
	return nil, &strictyaml.Error{
		Message:    fmt.Sprintf("unknown operator %q", name),
		Suggestion: cmp.Or(strictyaml.Suggest(name, operators), fmt.Sprintf("for a key of that name write $%s", name)),
	}
}

// compileContains looks for items in a list, and otherwise for text, in any case.
func compileContains(operand gjson.Result) (matcher, error) {
	items, err := compileEach(operand)
	return func(got gjson.Result) bool {
		if list, ok := listOf(got); ok {
			return eachFitsOne(items, list)
		}
		text := strings.ToLower(Prose(got.Raw))
		return got.Exists() && !slices.ContainsFunc(operand.Array(), func(part gjson.Result) bool {
			return !strings.Contains(text, strings.ToLower(literal(part)))
		})
	}, err
}

// compileBound compares numbers, or text such as ISO dates.
func compileBound(name string, operand gjson.Result) (matcher, error) {
	bound, numeric := NumberOf(operand)
	if !numeric && operand.Type != gjson.String {
		return nil, fmt.Errorf("%s takes a number or a date", name)
	}
	return func(got gjson.Result) bool {
		order, sameKind := strings.Compare(got.Str, operand.Str), got.Type == gjson.String
		if numeric {
			var value float64
			value, sameKind = NumberOf(got)
			order = cmp.Compare(value, bound)
		}
		if order == 0 {
			return sameKind && strings.HasSuffix(name, "e")
		}
		return sameKind && (order > 0) == strings.HasPrefix(name, "$g")
	}, nil
}

func compileNear(pattern gjson.Result) (matcher, error) {
	want, ok := NumberOf(member(pattern, "$near"))
	within := member(pattern, "$within")
	if !ok || !within.Exists() {
		return nil, fmt.Errorf("$near and $within go together, as in {$near: 20, $within: 0.5}")
	}
	var tolerance Tolerance
	err := tolerance.UnmarshalText([]byte(literal(within)))
	return func(got gjson.Result) bool {
		value, ok := NumberOf(got)
		return ok && tolerance.Allows(want, value)
	}, err
}

func size(container gjson.Result) int {
	count := 0
	for range container.ForEach {
		count++
	}
	return count
}

// identical allows no other keys, no other order of items and no other type.
func identical(want, got gjson.Result) bool {
	switch {
	case want.IsArray():
		return got.IsArray() && slices.EqualFunc(want.Array(), got.Array(), identical)
	case want.IsObject():
		return got.IsObject() && maps.EqualFunc(want.Map(), got.Map(), identical)
	}
	return got.Exists() && want.Type == got.Type && want.Str == got.Str && sameScalar(want, got)
}
