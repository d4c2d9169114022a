package scoring

import (
	"fmt"
	"slices"
	"strings"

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

// settleModelEpisodes follows failures of the model's API. A call that the client dropped and did not retry is none.
func (r *review) settleModelEpisodes() {
	lastAnswered := -1
	for i := range r.steps {
		if s := &r.steps[i]; s.Kind == step.KindLLM && s.Status == step.StatusOK {
			lastAnswered = i
		}
	}
	for _, t := range r.threads {
		e := Episode{Layer: LayerModel}
		for n, i := range t.replies {
			retried := n+1 < len(t.replies) && r.steps[t.replies[n+1]].Retry
			switch s := &r.steps[i]; {
			case s.Status == step.StatusError && (!strings.Contains(s.ErrorType, "cancel") || retried || s.Fault != ""):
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
