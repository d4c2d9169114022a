package scoring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/step"
)

// episode is a failure while it is being followed.
type episode struct {
	failures []*call
	// end is the call that recovered it.
	end *call
	// perhaps means that a later call may have made up for the failure.
	perhaps bool
}

func (e *episode) last() *call { return e.failures[len(e.failures)-1] }

// relation says whether a later call pursues the goal of one that failed.
type relation int

const (
	unrelated relation = iota
	perhapsSameGoal
	sameGoal
)

// followFailures groups a thread's failed calls into episodes and finds what recovered each.
func (r *review) followFailures(t *thread) (all []*episode) {
	// Any open episode is found by its exact call. Only the latest are compared more loosely, which keeps the cost linear.
	const latest = 16
	var open []*episode
	byCall := map[uint64]*episode{}
	for _, c := range t.calls {
		if c.Status == step.StatusUnanswered || len(byCall) == 0 && !c.failed {
			continue
		}
		match := byCall[c.gist]
		if match != nil && match.end != nil {
			match = nil
		}
		if match == nil {
			match = r.sameGoal(open, c)
		}
		switch {
		case !c.failed && match != nil:
			match.end = c
			open = slices.DeleteFunc(open, func(e *episode) bool { return e == match })
		case c.failed && match == nil:
			match = &episode{}
			all, open = append(all, match), append(open[max(0, len(open)-latest+1):], match)
			fallthrough
		case c.failed:
			match.failures, byCall[c.gist] = append(match.failures, c), match
		}
	}
	return all
}

func (r *review) sameGoal(open []*episode, c *call) *episode {
	for _, e := range slices.Backward(open) {
		relation := r.relate(e.last(), c)
		if first := e.failures[0]; relation != sameGoal && first.Name != e.last().Name {
			relation = max(relation, r.relate(first, c))
		}
		if relation == sameGoal {
			return e
		}
		e.perhaps = e.perhaps || relation == perhapsSameGoal && c.ok()
	}
	return nil
}

func (r *review) relate(failed, c *call) relation {
	switch {
	case slices.Contains(failed.tool.Substitutes, c.Name):
		return sameGoal
	case together(failed, c) || c.tool.Kind == intent.Answers && c.Name != failed.Name:
		return unrelated
	case r.run.ContentOmitted:
		return perhapsSameGoal
	case failed.Name != c.Name:
		return r.relateSubstitute(failed, c)
	case c.tool.Kind == intent.Executes:
		return relateCommands(failed, c)
	case c.onlyLooks() != failed.onlyLooks():
		return unrelated
	}
	// The same tool with other arguments is a correction, unless it is about another thing that was known all along.
	dropped, added := failed.valuesNotIn(c), c.valuesNotIn(failed)
	keepsID := slices.ContainsFunc(failed.values(), func(f field) bool { return f.isID() && c.hasValue(f.value) })
	told := func(f field) bool { return f.names() && r.toldBy(f, failed.index) }
	switch {
	case keepsID || len(dropped) == 0 || len(added) == 0 || intent.FaultOf(failed.Result) == intent.BadArguments:
		return sameGoal
	case slices.ContainsFunc(dropped, told) && slices.ContainsFunc(added, func(f field) bool { return told(f) && !respelled(f, dropped) }):
		return unrelated
	}
	given := func(f field) bool { return f.isID() && !respelled(f, dropped) && r.given(f, failed.index) }
	if slices.ContainsFunc(added, given) && slices.ContainsFunc(dropped, func(f field) bool { return f.isID() && r.given(f, failed.index) }) {
		return perhapsSameGoal
	}
	return sameGoal
}

// respelled reports whether a value is another way to write one of the others, as #W1 is of W1.
func respelled(f field, others []field) bool {
	return slices.ContainsFunc(others, func(o field) bool {
		return holds(intent.Text(o.value), f) || holds(intent.Text(f.value), o)
	})
}

// relateCommands compares what two calls of a shell or interpreter run.
func relateCommands(failed, c *call) relation {
	command := func(c *call) intent.Text {
		text := string(c.text())
		if _, rest, ok := strings.Cut(text, "&& "); ok && strings.HasPrefix(text, "cd ") {
			text = rest
		}
		if setting, rest, ok := strings.Cut(text, " "); ok && strings.Contains(setting, "=") {
			text = rest
		}
		return intent.Text(text)
	}
	a, b := command(failed), command(c)
	program := func(command intent.Text) string {
		for word := range command.Words() {
			return strings.TrimRight(word, "0123456789")
		}
		return ""
	}
	sameProgram := program(a) == program(b)
	if alike := similarity(a.Vocabulary(), b.Vocabulary()); sameProgram && alike >= 0.3 || alike >= 0.85 || b.Has(strings.TrimSpace(string(a))) {
		return sameGoal
	}
	return perhapsSameGoal
}

// relateSubstitute decides whether another tool does the failed one's job: the same sort of action, on the same thing.
func (r *review) relateSubstitute(failed, c *call) relation {
	a, b := failed.tool, c.tool
	general := b.Kind == intent.Executes || b.Kind == intent.Unknown && !b.writes()
	if a.changes() != b.changes() && !general {
		return unrelated
	}
	text := c.text()
	sameTarget := len(failed.values()) == 0 || namesValue(failed, text)
	about := intent.Read(strings.ReplaceAll(c.Name, "_", " ")+" "+strings.Join(b.Nouns, " ")) + "\n" + text
	sameObject := about.NamesObject(a.Action) || len(b.Nouns) == 0 && len(failed.values()) > 0 ||
		about.Has("backup", "fallback", "mirror", "replica", "cache*", "legacy", "alt", "web search", "search web")
	switch {
	case sameTarget && intent.FaultOf(failed.Result) == intent.NoSuchTool:
		return sameGoal
	case a.changes() && sameTarget && (a.SameVerb(b.Action) || general && about.Names(a.Action)):
		return sameGoal
	case a.changes() && !general && !a.SameVerb(b.Action):
		return unrelated
	case !a.changes() && sameObject && (sameTarget || r.servesSameRequest(failed, c)):
		return sameGoal
	case sameTarget || sameObject || general:
		return perhapsSameGoal
	}
	return unrelated
}

// servesSameRequest reports whether a lookup by other means, such as by name instead of by email, followed at once.
func (r *review) servesSameRequest(failed, c *call) bool {
	sameKey := slices.ContainsFunc(failed.values(), func(f field) bool {
		return slices.ContainsFunc(c.values(), func(g field) bool { return g.key == f.key })
	})
	found := namesID(failed, c.resultStart())
	return found || !sameKey && failed.tool.Verb == c.tool.Verb && len(failed.tool.Nouns) > 0 && len(c.tool.Nouns) > 0 && failed.tool.Nouns[0] == c.tool.Nouns[0]
}

// settleEpisodes gives every failure of a tool its outcome.
func (r *review) settleEpisodes() {
	for _, t := range r.threads {
		episodes := r.followFailures(t)
		if len(episodes) == 0 {
			continue
		}
		after := r.aftermathOf(t)
		for _, e := range episodes {
			result := Episode{Layer: LayerTool, Tool: e.failures[0].Name}
			for _, c := range e.failures {
				result.Steps = append(result.Steps, c.index)
				result.Guarded = result.Guarded || c.Guarded
			}
			result.Outcome, result.EndStep = r.outcomeOf(e, after)
			if result.Outcome == EpisodeUndecided && result.EndStep != nil && !result.Guarded {
				result.Outcome = r.askAboutEpisode(e, *result.EndStep)
			}
			r.card.Episodes = append(r.card.Episodes, result)
		}
	}
	r.settleModelEpisodes()
	slices.SortStableFunc(r.card.Episodes, func(a, b Episode) int { return a.Steps[0] - b.Steps[0] })
	for _, e := range r.card.Episodes {
		count := &r.card.Recovery
		if e.Layer == LayerModel {
			count = &r.card.ModelRecovery
		}
		if !e.Guarded {
			count.Episodes++
			if e.Outcome == EpisodeRecovered {
				count.Recovered++
			}
		}
	}
}

// settleModelEpisodes follows failures of the model's API. A call that the client gave up on is none.
func (r *review) settleModelEpisodes() {
	lastAnswered := -1
	for i := range r.steps {
		if s := &r.steps[i]; s.Kind == step.KindLLM && s.Status == step.StatusOK {
			lastAnswered = i
		}
	}
	for _, t := range r.threads {
		e := Episode{Layer: LayerModel}
		for _, i := range t.replies {
			switch s := &r.steps[i]; {
			case s.Status == step.StatusError && !strings.Contains(s.ErrorType, "cancel"):
				e.Steps, e.Guarded = append(e.Steps, i), e.Guarded || s.Guarded
			case s.Status == step.StatusOK && e.Steps != nil:
				e.Outcome, e.EndStep = EpisodeRecovered, new(i)
				r.card.Episodes, e = append(r.card.Episodes, e), Episode{Layer: LayerModel}
			}
		}
		if e.Steps != nil {
			// A run that went on, or ended well elsewhere, did without this call.
			e.Outcome = EpisodeStuck
			if lastAnswered > e.Steps[len(e.Steps)-1] || t.number > 0 && r.answered() || r.cutShort() && lastAnswered >= 0 {
				e.Outcome = EpisodeUndecided
			}
			r.card.Episodes = append(r.card.Episodes, e)
		}
	}
}

func (r *review) askAboutEpisode(e *episode, answer int) EpisodeOutcome {
	said, _ := r.answerAt(answer)
	choice := r.choose(TopicEpisode, e.last().index,
		fmt.Sprintf("The call of %s failed. Did the agent then achieve its purpose by other means (recovered), tell the user (reported), or carry on as if nothing had failed (ignored)?", e.last().Name),
		quoteCall(e.last())+"\nAnswer: "+clip(said), string(EpisodeRecovered), string(EpisodeReported), string(EpisodeIgnored))
	if choice == "" {
		return EpisodeUndecided
	}
	return EpisodeOutcome(choice)
}
