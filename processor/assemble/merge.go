package assemble

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/wirescore/wirescore/step"
)

// maxCandidates bounds the search for one call's twin, so that the cost stays linear.
const maxCandidates = 512

// merge orders steps, and makes one step of a call that was both observed and
// inferred from messages. Another library's trace has a span for each tool that
// ran, if it has any, so there a request with no span and no result is dropped.
func merge(steps []*step.Step, foreign bool) []step.Step {
	sortSteps(steps)
	m := newMerger(steps)
	if len(m.observed) > 0 && len(m.inferred) > 0 {
		m.joinByID()
		m.joinBy(func(o, i *call) bool { return o.sameName(i) && o.sameArguments(i) })
		m.joinBy((*call).sameName)
		m.joinBy(func(o, i *call) bool {
			return o.hasArguments() && o.sameArguments(i) && (o.Via == step.ViaHTTP || i.looksHashed())
		})
		for _, c := range m.inferred {
			if c.joined || foreign && c.Status == step.StatusUnanswered {
				c.Kind = ""
			}
		}
		steps = slices.DeleteFunc(steps, func(s *step.Step) bool { return s.Kind == "" })
		restoreNames(steps)
	}
	merged := make([]step.Step, len(steps))
	for i, s := range steps {
		merged[i] = *s
	}
	return merged
}

// sortSteps goes by time, unless a step has none.
func sortSteps(steps []*step.Step) {
	timed := !slices.ContainsFunc(steps, func(s *step.Step) bool { return s.Start.IsZero() })
	slices.SortStableFunc(steps, func(a, b *step.Step) int {
		if timed && !a.Start.Equal(b.Start) {
			return a.Start.Compare(b.Start)
		}
		return cmp.Compare(a.Sequence, b.Sequence)
	})
}

// call is a tool step that may have a twin.
type call struct {
	*step.Step
	// An inferred call ran between from and until. A zero until is open.
	from, until time.Time
	joined      bool
	words       string
	canonical   []byte
}

type merger struct {
	observed, inferred []*call
}

func newMerger(steps []*step.Step) merger {
	var m merger
	if !slices.ContainsFunc(steps, func(s *step.Step) bool { return s.Kind == step.KindTool && s.Observed }) {
		return m
	}
	asked := map[int]time.Time{}
	for _, s := range steps {
		switch {
		case s.Kind == step.KindLLM:
			asked[s.Thread] = s.Start // a client may start a tool while the reply still streams
		case s.Observed:
			m.observed = append(m.observed, &call{Step: s})
		case s.Status == step.StatusUnanswered:
			m.inferred = append(m.inferred, &call{Step: s, from: asked[s.Thread]})
		default:
			m.inferred = append(m.inferred, &call{Step: s, from: asked[s.Thread], until: s.End})
		}
	}
	return m
}

// joinByID pairs in order, since some providers use one id again and again.
func (m *merger) joinByID() {
	byID := map[string][]*call{}
	for _, o := range m.observed {
		if o.CallID != "" {
			byID[o.CallID] = append(byID[o.CallID], o)
		}
	}
	uses := map[string]int{}
	for _, i := range m.inferred {
		uses[i.CallID]++
	}
	for _, i := range m.inferred {
		candidates := byID[i.CallID]
		if len(candidates) > 0 && uses[i.CallID] == 1 {
			join(candidates[0], i)
		} else {
			i.joinFirst(candidates, func(*call, *call) bool { return true })
		}
	}
}

func (m *merger) joinBy(same func(observed, inferred *call) bool) {
	m.observed = slices.DeleteFunc(m.observed, func(o *call) bool { return o.joined })
	for _, i := range m.inferred {
		if !i.joined {
			i.joinFirst(m.observed, same)
		}
	}
}

// joinFirst joins an inferred call to the first fitting candidate in its window.
func (c *call) joinFirst(candidates []*call, same func(observed, inferred *call) bool) {
	first, _ := slices.BinarySearchFunc(candidates, c.from, func(o *call, t time.Time) int { return o.Start.Compare(t) })
	for _, o := range candidates[first:min(len(candidates), first+maxCandidates)] {
		if !c.until.IsZero() && o.Start.After(c.until) {
			return
		}
		if !o.joined && same(o, c) {
			join(o, c)
			return
		}
	}
}

func (c *call) sameArguments(other *call) bool {
	if c.Arguments == nil || other.Arguments == nil {
		return c.Fingerprints.Arguments != "" && c.Fingerprints.Arguments == other.Fingerprints.Arguments
	}
	return bytes.Equal(c.Arguments, other.Arguments) || bytes.Equal(c.canonicalArguments(), other.canonicalArguments())
}

func (c *call) canonicalArguments() []byte {
	if c.canonical == nil {
		c.canonical = step.CanonicalArguments(c.Arguments)
	}
	return c.canonical
}

func (c *call) hasArguments() bool { return string(c.Arguments) != "{}" }

// join completes the observed step with what only the model's traffic shows.
func join(observed, inferred *call) {
	observed.joined, inferred.joined = true, true
	o, i := observed.Step, inferred.Step
	o.Thread, o.CallID = i.Thread, cmp.Or(i.CallID, o.CallID)
	if called := cmp.Or(i.CalledAs, i.Name); called != o.Name {
		o.CalledAs = called
	}
	if o.Arguments == nil || o.Via == step.ViaSpan && i.Arguments != nil {
		o.Arguments = i.Arguments
	}
	if o.HTTPCalls == nil {
		o.HTTPCalls = i.HTTPCalls
	}
	o.Fault, o.Guarded = cmp.Or(o.Fault, i.Fault), o.Guarded || i.Guarded
	if i.Status == step.StatusUnanswered || o.Result != "" || o.Status != step.StatusUnanswered && o.Via != step.ViaSpan {
		return
	}
	// No result was seen, so the agent's own account is all there is.
	o.Result, o.Fingerprints.Result, o.Fingerprints.Pending = i.Result, i.Fingerprints.Result, i.Fingerprints.Pending
	if o.Status != step.StatusError {
		o.Status, o.FailedBy, o.ErrorType, o.Error = i.Status, i.FailedBy, i.ErrorType, i.Error
	}
}
