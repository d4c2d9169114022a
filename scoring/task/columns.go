package task

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// columnTests keeps the rows of paired lists together. Lists such as ids and
// new_ids, of one length and with one name inside the other, are columns of a
// table: they may come in any order, but only in the same one.
func columnTests(want gjson.Result) []matcher {
	lists := map[string][]matcher{}
	for key, value := range want.ForEach {
		if value.IsArray() && !isOperator(key.Str) {
			lists[key.Str], _ = compileEach(value) // The caller has compiled them once.
		}
	}
	var tests []matcher
	for short, left := range lists {
		for long, right := range lists {
			if len(left) < 2 || len(left) != len(right) || !strings.HasSuffix(long, "_"+short) {
				continue
			}
			tests = append(tests, func(got gjson.Result) bool {
				first, _ := listOf(member(unquoted(got), short))
				second, _ := listOf(member(unquoted(got), long))
				choices := make([][]int, len(left))
				for row := range left {
					for i := range min(len(first), len(second)) {
						if left[row](first[i]) && right[row](second[i]) {
							choices[row] = append(choices[row], i)
						}
					}
				}
				return !slices.Contains(Assign(choices), Unassigned)
			})
		}
	}
	return tests
}
