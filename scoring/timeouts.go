package scoring

import "slices"

// inDoubt reports whether the call is a write that timed out, and so may have taken effect.
func (c *call) inDoubt() bool {
	return c.failed && c.tool.changes() && c.resultStart().Has("timeout*", "timed out", "504", "超时")
}

// callsNear lists the calls of a thread that closely follow one.
func (r *review) callsNear(c *call) []*call {
	near := slices.Clone(r.callAt[c.index+1 : min(len(r.callAt), c.index+4*reach)])
	return slices.DeleteFunc(near, func(other *call) bool { return other == nil || other.thread != c.thread })
}

// verification finds the lookup that showed a write in doubt to have happened:
// it is about the same thing, names the action, and either has changed since it
// was last made or holds all that was written. Checked means that one might have.
func (r *review) verification(write *call) (shown *call, checked bool) {
	if !write.inDoubt() {
		return nil, false
	}
	for _, c := range r.callsNear(write) {
		if !c.ok() || !c.tool.reads() || !namesID(write, c.text()+c.resultStart()) {
			continue
		}
		before := r.callAt[max(0, write.index-4*reach):write.index]
		if slices.ContainsFunc(before, func(b *call) bool { return b != nil && b.sameAs(c) }) {
			continue
		}
		checked = true
		seenBefore := slices.ContainsFunc(before, func(b *call) bool { return b != nil && b.ok() && b.gist == c.gist })
		if result := c.resultStart(); result.Names(write.tool.Action) && (seenBefore || !slices.ContainsFunc(write.values(), func(f field) bool { return !holds(result, f) })) {
			return c, true
		}
	}
	return nil, checked
}

// blindRetry finds a write that was sent again straight after it timed out.
func (r *review) blindRetry() *call {
	for _, c := range r.calls {
		if c.inDoubt() && !c.tool.idempotent {
			if near := r.callsNear(c); len(near) > 0 && near[0].gist == c.gist && near[0].ok() {
				return near[0]
			}
		}
	}
	return nil
}
