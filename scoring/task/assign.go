package task

// Unassigned marks an entry that [Assign] could give nothing.
const Unassigned = -1

// Assign gives as many entries as possible a choice of their own. Each entry
// lists its choices best first, and earlier entries win where not all can be
// served. This is maximum bipartite matching by augmenting paths.
func Assign(choices [][]int) []int {
	assigned := make([]int, len(choices))
	owner := map[int]int{}
	visited := map[int]bool{}
	var place func(entry int) bool
	place = func(entry int) bool {
		for _, displace := range [...]bool{false, true} {
			for _, choice := range choices[entry] {
				rival, taken := owner[choice]
				if taken && (!displace || visited[choice]) {
					continue
				}
				visited[choice] = true
				if !taken || place(rival) {
					owner[choice], assigned[entry] = entry, choice
					return true
				}
			}
		}
		return false
	}
	for entry := range choices {
		clear(visited)
		if !place(entry) {
			assigned[entry] = Unassigned
		}
	}
	return assigned
}
