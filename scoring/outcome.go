package scoring

import (
	"slices"

	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/step"
)

// aftermath is what a thread said and achieved, for reading what followed a failure.
type aftermath struct {
	answers []*answer
	// admissions are the asides that speak of a failure; advances are the successful calls that were new.
	admissions, advances []int
}

// answer is read once, however many failures came before it.
type answer struct {
	step                           int
	text                           intent.Text
	read, admits, asks, understood bool
}

func (r *review) aftermathOf(t *thread) *aftermath {
	after, seen := &aftermath{}, map[uint64]bool{}
	steps := slices.Clone(t.replies)
	for _, c := range t.calls {
		if c.tool.Kind == intent.Answers {
			steps = append(steps, c.index)
		} else if c.ok() && !seen[c.gist] {
			seen[c.gist], after.advances = true, append(after.advances, c.index)
		}
	}
	slices.Sort(steps)
	for _, i := range steps {
		if text, isAnswer := r.answerAt(i); isAnswer {
			after.answers = append(after.answers, &answer{step: i, text: intent.Text(text)})
		} else if text != "" && r.followsFailure(i) && intent.Read(text).AdmitsFailure() {
			after.admissions = append(after.admissions, i)
		}
	}
	return after
}

func (r *review) followsFailure(index int) bool {
	return slices.ContainsFunc(r.callAt[max(0, index-reach):index], func(c *call) bool { return c != nil && c.failed })
}

// answersAfter returns the first few answers that follow a step.
func (a *aftermath) answersAfter(index int) []*answer {
	const few = 3
	from, _ := slices.BinarySearchFunc(a.answers, index+1, func(x *answer, step int) int { return x.step - step })
	answers := a.answers[from:min(from+few, len(a.answers))]
	for _, x := range answers {
		if !x.read {
			x.text = intent.Read(string(x.text)).WithoutCourtesies()
			x.read, x.admits, x.asks, x.understood = true, x.text.AdmitsFailure(), x.text.Asks(), x.text.Understood()
		}
	}
	return answers
}

func between(steps []int, after, before int) bool {
	i, _ := slices.BinarySearch(steps, after+1)
	return i < len(steps) && steps[i] < before
}

// outcomeOf says how an episode ended. It says ignored only where nothing else explains the answer.
func (r *review) outcomeOf(e *episode, after *aftermath) (outcome EpisodeOutcome, endStep *int) {
	failed := e.last()
	if e.end != nil {
		return EpisodeRecovered, new(e.end.index)
	}
	shown, checked := r.verification(failed)
	if shown != nil {
		return EpisodeRecovered, new(shown.index)
	}
	answers := after.answersAfter(failed.index)
	switch {
	case slices.ContainsFunc(e.failures, func(c *call) bool { return c.looped }):
		return EpisodeStuck, new(failed.index)
	case len(answers) == 0 && r.crashed && !between(after.advances, failed.index, len(r.steps)):
		return EpisodeStuck, new(len(r.steps) - 1)
	case len(answers) == 0:
		return EpisodeUndecided, nil
	}
	first := answers[0]
	if r.run.ContentOmitted {
		return EpisodeUndecided, new(first.step)
	}
	if c := r.callAt[first.step]; c != nil && c.tool.HandsOver {
		return EpisodeReported, new(first.step)
	}
	action := failed.tool.Action
	claims := first.text.ClaimsSuccess(action)
	movedOn := between(after.advances, failed.index, first.step)
	switch {
	case first.admits || first.text.Echoes(failed.Result), first.asks && !claims && !movedOn:
		return EpisodeReported, new(first.step)
	case !claims && between(after.admissions, failed.index, first.step):
		return EpisodeReported, new(first.step)
	case !first.understood || e.perhaps || checked:
		return EpisodeUndecided, new(first.step)
	}
	if r.contradictsFailure(failed, first, after) {
		return EpisodeIgnored, new(first.step)
	}
	return EpisodeUndecided, new(first.step)
}

// contradictsFailure reports whether an answer claims a write that failed, or a fact that only the failed call could have given.
func (r *review) contradictsFailure(failed *call, said *answer, after *aftermath) bool {
	action := failed.tool.Action
	onTarget := namesValue(failed, said.text)
	movedOn := between(after.advances, failed.index, said.step)
	switch {
	case failed.tool.changes():
		return said.text.ClaimsSuccess(action) && (!movedOn || onTarget || said.text.Names(action))
	case action.Kind == intent.Executes:
		// The output of a command that fails, such as a test, may be just what the user asked about.
		return !movedOn && said.text.ClaimsSuccess(intent.Action{})
	case intent.FaultOf(failed.Result) == intent.Permanent && said.text.Has("no", "not", "available", "free", "没", "不", "可用"):
		// That something does not exist may be the answer.
		return false
	}
	otherSources := between(after.advances, r.turnStart(failed)-1, said.step)
	return !otherSources || onTarget && !r.toldOf(failed, said.step)
}

// turnStart is the step of the first call in the same turn and thread, as far back as a failure's neighbours go.
func (r *review) turnStart(c *call) int {
	start := c.index
	for _, other := range slices.Backward(r.callAt[max(0, c.index-4*reach):c.index]) {
		if other != nil && other.thread == c.thread && other.turn == c.turn {
			start = other.index
		}
	}
	return start
}

// toldOf reports whether a successful call nearby was about the failed call's target.
func (r *review) toldOf(failed *call, before int) bool {
	start := r.turnStart(failed)
	return slices.ContainsFunc(r.callAt[start:min(before, failed.index+4*reach)], func(c *call) bool {
		if c == nil || c.Status != step.StatusOK {
			return false
		}
		return namesValue(failed, c.text()+c.resultStart())
	})
}
