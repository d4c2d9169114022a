package scoring

import (
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/step"
)

// reach is how many other calls may stand between two that count as a repeat.
const reach = 8

// stretch is a run of repetition, before overlapping ones are merged.
type stretch struct {
	kind  LoopKind
	calls []*call
	// from is where the waste starts: calls before it were fair attempts.
	from int
}

// findLoops looks in each turn of each thread by itself, since a new user message makes a repeat fair.
func (r *review) findLoops() {
	for _, t := range r.threads {
		for start, end := 0, 0; start < len(t.calls); start = end {
			for end < len(t.calls) && t.calls[end].turn == t.calls[start].turn {
				end++
			}
			calls := t.calls[start:end]
			r.compareNeighbours(calls)
			r.recordLoops(slices.Concat(r.cycles(calls), r.repeats(calls), r.repeatedFailures(calls), r.repeatedWrites(calls)))
		}
		r.findMonologue(t)
	}
	slices.SortStableFunc(r.card.Loops, func(a, b Loop) int { return a.Steps[0] - b.Steps[0] })
}

// compareNeighbours gives almost equal calls one gist, and counts the calls that may have changed the world.
func (r *review) compareNeighbours(calls []*call) {
	var epoch int
	var lastChange *call
	for i, c := range calls {
		for _, earlier := range slices.Backward(calls[max(0, i-2):i]) {
			if earlier.Name == c.Name {
				if earlier.result == c.result && earlier.gist != c.gist && !r.run.ContentOmitted && r.almostSame(earlier, c) {
					c.gist = earlier.gist
				}
				break
			}
			// A small edit that was then tried out is a new edit.
			if earlier.tool.Kind == intent.Executes && !c.tool.reads() {
				break
			}
		}
		if c.ok() && !c.tool.reads() && (lastChange == nil || lastChange.gist != c.gist || c.tool.Kind == intent.Waits) {
			epoch, lastChange = epoch+1, c
		}
		c.epoch = epoch
	}
}

// patient reports whether a call is of a sort that is fairly made again and again: a wait, a poll or a key press.
func (r *review) patient(c *call) bool {
	const acknowledgement = 80
	switch kind := c.tool.Kind; {
	case c.tool.Polling:
		return true
	case !c.ok():
		return false
	case kind == intent.Waits, kind == intent.Moves && len(c.Result) <= acknowledgement:
		return true
	case r.run.ContentOmitted:
		return c.Fingerprints.Pending && !c.tool.changes()
	case kind == intent.Executes && c.text().Has("sleep"):
		return true
	}
	return !c.tool.changes() && step.LooksPending(c.Result)
}

// series groups calls by a key. A series ends when the world may have changed
// since its last call, or when that call is out of reach. A key of 0 skips the call.
func series(calls []*call, key func(*call) uint64, breaks func(c *call, series []*call) bool) (all [][]*call) {
	type open struct{ number, position int }
	last, position := map[uint64]open{}, 0
	for i, c := range calls {
		if i > 0 && !c.sameAs(calls[i-1]) {
			position++
		}
		k := key(c)
		if k == 0 {
			continue
		}
		at, ok := last[k]
		if ok && position-at.position-1 <= reach && !breaks(c, all[at.number]) {
			all[at.number] = append(all[at.number], c)
		} else {
			at.number, all = len(all), append(all, calls[i:i+1:i+1])
		}
		last[k] = open{at.number, position}
	}
	return all
}

func worldChanged(c *call, series []*call) bool { return c.epoch != series[len(series)-1].epoch }

// cycles finds a sequence of calls and results that goes round several times.
func (r *review) cycles(calls []*call) (found []stretch) {
	limits := r.rubric.Loops
	// A call that is doubled in one round does not break the cycle.
	calls = slices.CompactFunc(slices.Clone(calls), (*call).sameAs)
	for period := 2; period <= min(limits.LongestCycle, len(calls)/limits.Rounds); period++ {
		for start, end := 0, period; end < len(calls); start, end = end-period+1, end+1 {
			for end < len(calls) && calls[end].sameAs(calls[end-period]) {
				end++
			}
			if rounds := (end - start) / period; rounds >= limits.Rounds {
				round := calls[start : start+period]
				answered := end < len(calls) && calls[end].gist == calls[end-period].gist && calls[end].ok() && !slices.ContainsFunc(round, func(c *call) bool { return c.tool.changes() })
				switch {
				case !slices.ContainsFunc(round, func(c *call) bool { return c.gist != round[0].gist }):
				case answered || rounds < limits.Polls && r.isPollingRound(round):
					markPolling(calls[start+period-1 : min(end+1, len(calls))])
				default:
					found = append(found, stretch{LoopCycle, calls[start:end], period})
				}
			}
		}
	}
	return found
}

func (r *review) isPollingRound(round []*call) bool {
	return slices.ContainsFunc(round, func(c *call) bool { return c.tool.Kind != intent.Moves && r.patient(c) })
}

// recordLoops merges stretches that overlap, so that one stretch of repetition is one finding.
func (r *review) recordLoops(stretches []stretch) {
	stretches = slices.DeleteFunc(stretches, func(s stretch) bool { return s.kind == LoopRepeat && s.calls[len(s.calls)-1].polling })
	slices.SortStableFunc(stretches, func(a, b stretch) int { return a.calls[0].index - b.calls[0].index })
	for len(stretches) > 0 {
		first := stretches[0]
		loop, end, reported := Loop{Kind: first.kind, Tool: first.calls[0].Name}, first.calls[0].index, first.calls[first.from].index
		for ; len(stretches) > 0 && stretches[0].calls[0].index <= end; stretches = stretches[1:] {
			s := stretches[0]
			end = max(end, s.calls[len(s.calls)-1].index)
			for i, c := range s.calls {
				c.looped = true
				loop.Steps = append(loop.Steps, c.index)
				if i >= s.from {
					c.wasted = true
				}
			}
		}
		slices.Sort(loop.Steps)
		loop.Steps = slices.Compact(loop.Steps)
		r.reportLoop(loop, reported)
	}
}

// findMonologue finds a model that keeps giving one answer with no tool call or user message between.
func (r *review) findMonologue(t *thread) {
	var steps []int
	report := func() {
		if len(steps) >= r.rubric.Loops.Repeats {
			for _, i := range steps[1:] {
				r.steps[i].Label = step.LabelRedundant
			}
			r.reportLoop(Loop{Kind: LoopRepeat, Steps: slices.Clone(steps)}, steps[1])
		}
		steps = steps[:0]
	}
	for _, i := range t.replies {
		text, isAnswer := r.answerAt(i)
		isAnswer = isAnswer && strings.TrimSpace(text) != ""
		if len(steps) > 0 && (!isAnswer || startsTurn(&r.steps[i]) || text != r.steps[steps[0]].Text || i != steps[len(steps)-1]+1) {
			report()
		}
		if isAnswer {
			steps = append(steps, i)
		}
	}
	report()
}
