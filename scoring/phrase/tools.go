package phrase

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Verbs of reading say little about which tool is meant, and are often swapped for each other.
var (
	generic = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:call|use|invoke|get|fetch|retrieve|look|check|read|query|find|list|search|view|load|tool|data|info|detail|with|up)(?:s|es|ed|ing)?\b` +
			`|调用|使用|查询|查看|获取|读取|检索|搜索|查找|查一下|工具|接口|数据|信息`)
	})
	camelCase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })
)

// Tools returns the names of the tools that a step described in prose means,
// given each tool's description. It is empty when none fits well enough.
func Tools(prose string, descriptions map[string]string) []string {
	wanted, reads := subjects(prose)
	var best []string
	top := 0.0
	for name, description := range descriptions {
		spelled := strings.NewReplacer("_", " ", "-", " ", ".", " ").Replace(camelCase().ReplaceAllString(name, "$1 $2"))
		own, nameReads := subjects(spelled)
		described, descriptionReads := subjects(description)
		score := max(overlap(wanted, own, reads == nameReads), overlap(wanted, described, reads == descriptionReads))
		if spelled != name && Read(prose).HasExactly(name) {
			score = 3
		}
		if score > top {
			best, top = nil, score
		}
		if score == top && score > 0 {
			best = append(best, name)
		}
	}
	slices.Sort(best)
	return best
}

// subjects are a text's distinctive words, and whether it has a verb of reading.
func subjects(text string) (words []string, reads bool) {
	text = generic().ReplaceAllStringFunc(strings.ToLower(text), func(found string) string {
		reads = reads || !slices.Contains([]string{"call", "calls", "use", "uses", "invoke", "tool", "data", "with", "调用", "使用", "工具", "接口", "数据"}, found)
		return ","
	})
	tokens := Read(text).tokens
	for i, t := range tokens {
		switch {
		case t.kind != han:
			words = append(words, t.text)
		case i+1 < len(tokens) && tokens[i+1].kind == han && !tokens[i+1].first:
			words = append(words, t.text+tokens[i+1].text)
		}
	}
	slices.Sort(words)
	return slices.Compact(words), reads
}

// overlap is 0 unless one side is mostly inside the other. Sharing a noun is not
// enough between a tool that reads and a step that does not: "cancel the order" is not get_order.
func overlap(wanted, offered []string, sameKind bool) float64 {
	shared := 0.0
	for _, w := range wanted {
		if _, found := slices.BinarySearch(offered, w); found {
			shared++
		}
	}
	ofWanted, ofOffered := shared/float64(max(1, len(wanted))), shared/float64(max(1, len(offered)))
	if sameKind && max(ofWanted, ofOffered) > 0.6 || min(ofWanted, ofOffered) > 0.6 {
		return ofWanted + ofOffered
	}
	return 0
}
