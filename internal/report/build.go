package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring/task"
)

// Report gives the figures of the runs added so far. [Load] also gives the trend.
func (t *Tally) Report() *Report {
	all := t.sorted()
	r := &Report{
		Source: t.source.Label, Evaluation: t.source.Evaluation, Rubrics: slices.Sorted(maps.Keys(t.rubrics)),
		Figures: all.figures(), FirstTry: all.firstTry(), Distribution: t.distribution, ToolCosts: t.toolCosts(), Apart: t.apart,
		Leaderboard: all.leaderboard(), Rows: t.rows,
		Categories:   all.groups(func(c *cell) string { return c.info.Category }),
		Difficulties: all.groups(func(c *cell) string { return c.info.Difficulty }),
	}
	r.PassAtK, r.PassPowK, r.TasksAtK = all.passRates()
	r.Tasks = all.tasks(len(r.Leaderboard) > 0)
	r.Unstable = unstable(r.Tasks)
	slices.SortStableFunc(r.Difficulties, func(a, b Group) int {
		return cmp.Compare(uint(slices.Index(task.Tiers, a.Name)), uint(slices.Index(task.Tiers, b.Name)))
	})
	for _, trial := range slices.Sorted(maps.Keys(t.rounds)) {
		round := t.rounds[trial]
		round.Process = meanOf(round.process)
		r.Rounds = append(r.Rounds, round.Round)
	}
	for _, c := range all {
		r.Failures += c.failures
	}
	for _, c := range t.cases {
		r.Cases = append(r.Cases, c.doc)
	}
	r.Notes = t.notes(r)
	return r
}

func (t *Tally) toolCosts() []ToolCost {
	var costs []ToolCost
	for _, name := range slices.Sorted(maps.Keys(t.tools)) {
		costs = append(costs, *t.tools[name])
	}
	slices.SortStableFunc(costs, func(a, b ToolCost) int {
		return cmp.Or(cmp.Compare(orZero(b.USD), orZero(a.USD)), cmp.Compare(orZero(b.Tokens), orZero(a.Tokens)), b.Calls-a.Calls)
	})
	return costs
}

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }

// groups has the group that passes least first, and is empty if no run has the key.
func (all cells) groups(key func(*cell) string) []Group {
	parts := all.split(key)
	if len(parts[""]) == len(all) {
		return nil
	}
	var groups []Group
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		groups = append(groups, Group{cmp.Or(name, "(none)"), parts[name].figures()})
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(a.Passed.Count().share(), b.Passed.Count().share()) })
	return groups
}

func (all cells) tasks(withVariant bool) []Task {
	var tasks []Task
	for i, c := range all {
		own := all[i : i+1]
		line := Task{
			ID: c.task, Name: c.info.Name, Category: c.info.Category, Difficulty: c.info.Difficulty, Runs: c.runs,
			Success: own.count(success), Passed: own.count(passed), Total: meanOf(c.sums[total]), Causes: own.causes(), Example: c.example,
		}
		if withVariant {
			line.Variant = c.variant
		}
		if c.task != "" {
			tasks = append(tasks, line)
		}
	}
	failing := func(t *Task) float64 { return float64(t.Passed.N-t.Passed.Yes) / float64(t.Runs) }
	slices.SortStableFunc(tasks, func(a, b Task) int {
		return cmp.Or(cmp.Compare(failing(&b), failing(&a)), b.Passed.Undecided-a.Passed.Undecided, cmp.Compare(orZero(a.Total), orZero(b.Total)))
	})
	return tasks
}

func unstable(tasks []Task) (found []Task) {
	for _, t := range tasks {
		if t.Success.Yes > 0 && t.Success.Yes < t.Success.N {
			found = append(found, t)
		}
	}
	slices.SortStableFunc(found, func(a, b Task) int {
		return cmp.Compare(math.Abs(a.Success.share()-0.5), math.Abs(b.Success.share()-0.5))
	})
	return found
}

func (all cells) leaderboard() []Standing {
	variants := all.split(func(c *cell) string { return c.variant })
	if len(variants) < 2 {
		return nil
	}
	var board []Standing
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		_, pow, _ := variants[name].passRates()
		board = append(board, Standing{Group: Group{name, variants[name].figures()}, PassPowK: pow})
	}
	slices.SortStableFunc(board, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(orZero(b.Success.Value), orZero(a.Success.Value)),
			cmp.Compare(orZero(b.Passed.Value), orZero(a.Passed.Value)), cmp.Compare(orZero(b.Total.Value), orZero(a.Total.Value)))
	})
	// The leader was picked after the fact, so every pair counts as tested.
	pairs := len(board) * (len(board) - 1) / 2
	for i := 1; i < len(board); i++ {
		tests := testAll(pairUp(variants[board[0].Name], variants[board[i].Name]), significance/float64(pairs))
		board[i].Behind = deciding(tests).Verdict == Worse
	}
	return board
}

func (t *Tally) notes(r *Report) (notes []string) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, strings.TrimSpace(fmt.Sprintf(format, args...)))
		}
	}
	apart, undecided := t.apart, max(r.Success.Undecided, r.Passed.Undecided)
	note(t.unfinished(), "The evaluation has not finished, so trials are missing; 'wirescore eval --resume' runs them.")
	note(len(r.Rubrics) > 1, "Scores under %d rubrics are mixed here; 'wirescore rescore' brings them under one.", len(r.Rubrics))
	changed := changedTasks(t, t)
	note(len(changed) > 0, "Several versions of a task are mixed here: %s.", someOf(changed))
	note(undecided > 0, "Undecided, and so left out of the rates: %s. %s", terminal.Plural(undecided, "run"), t.hint)
	note(apart.Spoiled > 0, "Not counted: %s spoiled by the environment.", terminal.Plural(apart.Spoiled, "trial"))
	note(apart.Partial > 0, "Not counted: %s with steps missing.", terminal.Plural(apart.Partial, "partial run"))
	note(apart.Replays > 0, "Not counted: %s, of which %d failed. A replay is no independent trial.", terminal.Plural(apart.Replays, "replay"), apart.ReplaysFailed)
	note(apart.Duplicates > 0, "Not counted: %s of a run that came earlier in the file.", terminal.Plural(apart.Duplicates, "duplicate"))
	return notes
}

func (t *Tally) unfinished() bool {
	e := t.source.Evaluation
	return e != nil && e.Finished.IsZero()
}

// someOf lists the first few names.
func someOf(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
