package scoring

import (
	"cmp"
	"slices"

	"github.com/wirescore/wirescore/scoring/intent"
)

// repeats finds the same call getting the same result. Short of a loop, a repeat is only wasted.
func (r *review) repeats(calls []*call) (found []stretch) {
	limits := r.rubric.Loops
	gist := func(c *call) uint64 {
		if c.ok() {
			return c.gist
		}
		return 0
	}
	for _, same := range series(calls, gist, worldChanged) {
		for start, end := 0, 0; start < len(same); start = end {
			for end < len(same) && same[end].result == same[start].result {
				end++
			}
			run := same[start:end]
			// An answer that changes by itself shows that the agent was right to keep asking.
			answered := end < len(same) && len(run) > 1 && !run[0].tool.changes()
			switch {
			case len(same) == 1:
			case r.patient(run[0]):
				markPolling(same[start:min(end+1, len(same))])
				if !answered && len(run) >= limits.Polls {
					found = append(found, stretch{LoopNoEnd, run, limits.Polls - 1})
				}
			case answered:
				markPolling(run)
			case len(run) >= limits.Repeats && !servesBatch(run, calls):
				found = append(found, stretch{r.repeatKind(run), run, 1})
			default:
				r.repeated = append(r.repeated, run[1:]...)
			}
		}
	}
	return found
}

func markPolling(calls []*call) {
	for _, c := range calls[1:] {
		c.polling = true
	}
}

// servesBatch reports whether a lookup is only repeated once for each item of a batch.
func servesBatch(repeats, calls []*call) bool {
	position, _ := slices.BinarySearchFunc(calls, repeats[0].index, func(c *call, index int) int { return c.index - index })
	seen, item := map[uint64]bool{}, ""
	for _, next := range repeats[1:] {
		fresh := false
		for position++; calls[position] != next; position++ {
			c := calls[position]
			item = cmp.Or(item, c.Name)
			fresh = fresh || c.Name == item && c.ok() && !seen[c.gist]
			seen[c.gist] = true
		}
		if !fresh {
			return false
		}
	}
	return true
}

func (r *review) repeatKind(calls []*call) LoopKind {
	if calls[0].tool.changes() {
		return LoopRepeatedWrite
	}
	previous := 0
	for _, c := range calls {
		if c.reply < 0 {
			return LoopRepeat
		}
		reply := &r.steps[c.reply]
		size := max(len(reply.Text)+len(reply.Reasoning), bytesPerToken*int(valueOf(reply.ReasoningTokens)))
		if size <= previous+previous/5 {
			return LoopRepeat
		}
		previous = size
	}
	return LoopGrowingReasoning
}

// repeatedFailures finds one call that keeps failing, and one error that keeps coming whatever the arguments.
func (r *review) repeatedFailures(calls []*call) (found []stretch) {
	if !slices.ContainsFunc(calls, func(c *call) bool { return c.failed }) {
		return nil
	}
	limit := r.rubric.Loops.Failures
	for _, kind := range []LoopKind{LoopRepeat, LoopSameError} {
		succeededAt := map[string]int{}
		key := func(c *call) uint64 {
			switch {
			case c.ok():
				succeededAt[c.Name] = c.index
			case c.failed && !c.tool.Polling && kind == LoopRepeat:
				return c.gist
			case c.failed && !c.tool.Polling:
				return mix(c.tool.hash, c.result)
			}
			return 0
		}
		breaks := func(c *call, series []*call) bool {
			return worldChanged(c, series) || kind == LoopSameError && succeededAt[c.Name] > series[len(series)-1].index
		}
		for _, same := range series(calls, key, breaks) {
			if attempts(same) >= limit && (kind == LoopRepeat || !r.isOrderedBatch(same)) {
				found = append(found, stretch{kind, same, limit - 1})
			}
		}
	}
	return found
}

// attempts counts calls that were made together as one, since the agent had not seen the first fail.
func attempts(calls []*call) (count int) {
	for i, c := range calls {
		if i == 0 || !together(c, calls[i-1]) {
			count++
		}
	}
	return count
}

func together(a, b *call) bool { return a.reply >= 0 && a.reply == b.reply }

// isOrderedBatch reports whether each call is about another item that the agent was given.
func (r *review) isOrderedBatch(calls []*call) bool {
	seen := map[uint64]bool{calls[0].gist: true}
	for i, c := range calls[1:] {
		isItem := func(f field) bool {
			return f.names() && r.toldBy(f, calls[0].index) || f.isID() && r.given(f, calls[0].index)
		}
		differing := c.valuesNotIn(calls[i])
		if seen[c.gist] || len(differing) == 0 || slices.ContainsFunc(differing, func(f field) bool { return !isItem(f) }) {
			return false
		}
		seen[c.gist] = true
	}
	return true
}

// repeatedWrites finds a write that succeeds again and again, whatever it returns: each may have made a new record.
func (r *review) repeatedWrites(calls []*call) (found []stretch) {
	key := func(c *call) uint64 {
		if c.ok() && c.tool.changes() && !c.tool.Polling && !c.tool.idempotent && c.tool.Kind == intent.Adds {
			return c.exact
		}
		return 0
	}
	for _, same := range series(calls, key, worldChanged) {
		if same[0].tool.writes() && attempts(same) >= r.rubric.Loops.Writes || len(same) >= max(r.rubric.Loops.Repeats, r.rubric.Loops.Writes) {
			if !r.orderedRepeats(same[0]) {
				found = append(found, stretch{LoopRepeatedWrite, same, 1})
			}
		}
	}
	return found
}

// orderedRepeats reports whether the user's latest message asks for something several times.
func (r *review) orderedRepeats(c *call) bool {
	before := r.exchangesBefore(c.index)
	return len(before) > 0 && before[len(before)-1].user.AsksForSeveral()
}
