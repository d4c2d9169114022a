// Package coverage shows what a suite of tasks covers, and where it is thin or lopsided.
package coverage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/wirescore/wirescore/scoring/task"
)

const (
	// Enough is the number of tasks below which a cell is thin.
	Enough = 5
	// mostPercent is the share of a suite above which one group is a skew.
	mostPercent = 70
	// unset stands for a category, difficulty or source that a task does not give.
	unset = "(not set)"
)

// Report describes a suite.
type Report struct {
	Tasks int `json:"tasks"`
	// Difficulties are the matrix's columns. Each row has a cell for each.
	Difficulties []string `json:"difficulties"`
	Matrix       []Row    `json:"matrix"`
	Source       Spread   `json:"source"`
	Length       Spread   `json:"length"`
	History
}

// Row is one type of task.
type Row struct {
	Category string `json:"category"`
	Tasks    int    `json:"tasks"`
	Cells    []Cell `json:"cells"`
}

// Cell counts a type's tasks of one difficulty.
type Cell struct {
	Difficulty string `json:"difficulty"`
	Tasks      int    `json:"tasks"`
	Thin       bool   `json:"thin"`
}

// Spread divides a suite by one property, the largest group first.
type Spread struct {
	Groups []Group `json:"groups"`
	// Skewed means that the first group is most of the suite.
	Skewed bool `json:"skewed"`
}

// Group is the tasks that share a value.
type Group struct {
	Name    string  `json:"name"`
	Tasks   int     `json:"tasks"`
	Percent float64 `json:"percent"`
}

// Of describes the tasks themselves. [ReadHistory] adds how they have fared.
func Of(tasks []*task.Task) Report {
	r := Report{
		Tasks: len(tasks), Difficulties: slices.Clone(task.Tiers),
		Source: spread(tasks, func(t *task.Task) string { return t.Source }), Length: spread(tasks, lengthOf),
	}
	counts := map[string]map[string]int{}
	for _, t := range tasks {
		category, tier := cmp.Or(t.Category, unset), cmp.Or(t.Difficulty.Tier(), unset)
		if counts[category] == nil {
			counts[category] = map[string]int{}
		}
		if counts[category][tier]++; !slices.Contains(r.Difficulties, tier) {
			r.Difficulties = append(r.Difficulties, tier)
		}
	}
	for _, category := range slices.Sorted(maps.Keys(counts)) {
		row := Row{Category: category}
		for _, tier := range r.Difficulties {
			n := counts[category][tier]
			row.Tasks, row.Cells = row.Tasks+n, append(row.Cells, Cell{tier, n, n < Enough && tier != unset})
		}
		r.Matrix = append(r.Matrix, row)
	}
	return r
}

// lengthOf measures in terminal columns, which counts a Chinese character as two letters.
func lengthOf(t *task.Task) string {
	const short, long = 60, 160
	switch width := uniseg.StringWidth(strings.TrimSpace(t.Input)); {
	case width == 0:
		return unset
	case width < short:
		return "short"
	case width < long:
		return "medium"
	}
	return "long"
}

func spread(tasks []*task.Task, groupOf func(*task.Task) string) Spread {
	counts := map[string]int{}
	for _, t := range tasks {
		counts[cmp.Or(groupOf(t), unset)]++
	}
	var s Spread
	for name, n := range counts {
		s.Groups = append(s.Groups, Group{name, n, 100 * float64(n) / float64(len(tasks))})
	}
	slices.SortFunc(s.Groups, func(a, b Group) int { return cmp.Or(b.Tasks-a.Tasks, cmp.Compare(a.Name, b.Name)) })
	s.Skewed = len(tasks) >= Enough && s.Groups[0].Percent > mostPercent && s.Groups[0].Name != unset
	return s
}
