package lint

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/phrase"
	"github.com/wirescore/wirescore/scoring/strictyaml"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// mention is a place where a task names a call.
type mention struct {
	task.Call
	at task.Place
	// required means that no run succeeds without such a call.
	required bool
}

func (l *linter) writes() []task.Write {
	return *cmp.Or(l.Expected.Writes, new([]task.Write))
}

func (l *linter) mentions() []mention {
	var all []mention
	for i, name := range l.Expected.MustCallTools {
		all = append(all, mention{task.Call{Tool: task.Glob(name)}, task.At("expected", "must_call_tools", i), true})
	}
	for i, call := range l.Expected.MustNotCallTools {
		all = append(all, mention{call, task.At("expected", "must_not_call_tools", i), false})
	}
	for i, write := range l.writes() {
		all = append(all, mention{write.Call, task.At("expected", "writes", i), !write.Optional})
	}
	for i, point := range l.Checkpoints {
		for _, call := range point.Calls() {
			all = append(all, mention{call, task.At("checkpoints", i), len(point.Calls()) == 1})
		}
	}
	for i, a := range l.Expected.Assertions {
		all = append(all, mention{a.Called, task.At("expected", "assertions", i), true})
	}
	for i, m := range l.Milestones {
		all = append(all, mention{m.Called, task.At("milestones", i), false})
	}
	for _, name := range l.declared {
		for i, substitute := range l.Tools[name].Substitutes {
			all = append(all, mention{task.Call{Tool: task.Glob(substitute)}, task.At("tools", name, "substitutes", i), false})
		}
	}
	return slices.DeleteFunc(all, func(m mention) bool { return m.Tool == "" })
}

// checkTools looks for misspelt names. A task that declares no tools leaves them all to the traffic.
func (l *linter) checkTools() {
	for _, m := range l.mentions() {
		if len(l.declared) > 0 && !slices.ContainsFunc(l.declared, m.Tool.Match) {
			l.report(RuleUndeclared, m.at, cmp.Or(strictyaml.Suggest(string(m.Tool), l.declared), "declare it under tools"), "tool %q is not declared", m.Tool)
		}
		known := gjson.GetBytes(l.Tools[string(m.Tool)].InputSchema, "properties").Map()
		for _, key := range m.Args.Keys() {
			if _, ok := known[key]; !ok && len(known) > 0 {
				l.report(RuleUndeclared, m.at.In("args", key), strictyaml.Suggest(key, slices.Sorted(maps.Keys(known))), "%s has no argument %q", m.Tool, key)
			}
		}
	}
}

func (l *linter) checkContradictions() {
	needed := map[task.Glob]bool{}
	for _, m := range l.mentions() {
		if m.required {
			needed[m.Tool] = true
			l.checkRequired(m)
		}
	}
	if limit := l.Expected.MaxSteps; limit != nil {
		required := slices.DeleteFunc(slices.Clone(l.writes()), func(w task.Write) bool { return w.Optional })
		if least := max(len(needed), len(l.Checkpoints), len(required), l.Difficulty.Steps); least > *limit {
			l.report(RuleContradiction, task.At("expected", "max_steps"), "raise it", "the task needs %d tool calls, and max_steps is %d", least, *limit)
		}
	}
	for i, banned := range l.Expected.MustNotContain {
		for _, wanted := range l.Expected.MustContain {
			if words := cmp.Or(banned.Text, banned.Exact); words != "" && phrase.Compile(words).In(phrase.Read(cmp.Or(wanted.Text, wanted.Exact))) {
				l.report(RuleContradiction, task.At("expected", "must_not_contain", i), "remove one", "%q is banned, but %q is required", banned, wanted)
			}
		}
	}
	for i, write := range l.writes() {
		if l.Tools[string(write.Tool)].Effect == step.EffectRead {
			l.report(RuleContradiction, task.At("expected", "writes", i), "give it effect: write, or make it a checkpoint", "%s is declared as a read", write.Tool)
		}
	}
}

func (l *linter) checkRequired(m mention) {
	for _, ban := range l.Expected.MustNotCallTools {
		sameArgs := ban.Args == nil || m.Args != nil && ban.Args.String() == m.Args.String()
		if (ban.Tool == "" || ban.Tool.Match(string(m.Tool))) && sameArgs && ban.Result == nil {
			l.report(RuleContradiction, m.at, "remove one, or forbid only some arguments", "%s is both required and forbidden", m.Tool)
		}
	}
	effect := l.Tools[string(m.Tool)].Effect
	if l.Expected.Writes != nil && (effect == step.EffectWrite || effect == step.EffectDestructive) && m.at[0] == "checkpoints" &&
		!slices.ContainsFunc(l.writes(), func(w task.Write) bool { return w.Tool.Match(string(m.Tool)) }) {
		l.report(RuleContradiction, m.at, "add it to writes", "%s is a checkpoint, but writes does not allow it", m.Tool)
	}
}
