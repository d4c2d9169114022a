package lint

import (
	"slices"

	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/scoring/phrase"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

func (l *linter) checkDecidable() {
	if l.options.Judge {
		return
	}
	for i, point := range l.Expected.Rubric {
		l.report(RuleUndecidable, task.At("expected", "rubric", i), "set WIRESCORE_JUDGE_URL, or write it as an assertion", "only a judge can decide %q", point.Point)
	}
	if l.options.Embedder {
		return
	}
	l.checkConcepts(task.At("expected", "must_contain"), l.Expected.MustContain)
	for i, a := range l.Expected.Assertions {
		l.checkConcepts(task.At("expected", "assertions", i, "contains"), a.Contains)
	}
	descriptions := map[string]string{}
	for name, tool := range l.Tools {
		descriptions[name] = tool.Description
	}
	for i, point := range l.Checkpoints {
		if len(point.Calls()) == 0 && len(phrase.Tools(point.Expect, descriptions)) == 0 {
			l.report(RuleUndecidable, task.At("checkpoints", i), "add tool, or describe the tool in these words", "no declared tool fits %q, so it may stay undecided", point.Expect)
		}
	}
}

func (l *linter) checkConcepts(at task.Place, phrases []task.Phrase) {
	for i, p := range phrases {
		if len(p.Concepts()) > 0 {
			l.report(RuleUndecidable, at.In(i), "add a number or a name, write it as {exact: …}, or configure an embedder or a judge",
				"an answer without %q is undecided, never failed", p)
		}
	}
}

// checkEcho scores an agent that only repeats the input, by the real rules.
func (l *linter) checkEcho() {
	if l.Input == "" {
		return
	}
	run := &step.Run{Steps: []step.Step{{Common: step.Common{Kind: step.KindLLM, Status: step.StatusOK}, LLM: step.LLM{Text: l.Input}}}}
	passes := func(expected task.Expected) bool {
		held := expect.Check(run, &task.Task{Expected: expected}, nil).Assertions[0].Held
		return held != nil && *held
	}
	const suggestion = "ask for something that only the work can reveal"
	for i, p := range l.Expected.MustContain {
		if passes(task.Expected{MustContain: []task.Phrase{p}}) {
			l.report(RuleEcho, task.At("expected", "must_contain", i), suggestion, "repeating the input would pass %q", p)
		}
	}
	for i, a := range l.Expected.Assertions {
		if (len(a.Contains) > 0 || a.Regex != nil || a.Number != nil) && passes(task.Expected{Assertions: []task.Assertion{a}}) {
			l.report(RuleEcho, task.At("expected", "assertions", i), suggestion, "repeating the input would pass %q", a.String())
		}
	}
}

func (l *linter) checkVacuous() {
	e := l.Expected
	demands := len(e.MustContain) + len(e.MustCallTools) + len(e.Assertions) + len(e.Rubric) + len(l.Checkpoints)
	if demands == 0 && l.Match == (task.Selector{}) && !e.RequiresWrite() {
		l.report(RuleVacuous, task.At("expected"), "add must_contain, must_call_tools or a checkpoint", "%s asks for nothing that an idle agent would miss", l.ID)
	}
	if e.Writes != nil && len(*e.Writes) == 0 && !slices.ContainsFunc(l.declared, func(name string) bool {
		return l.Tools[name].Effect == step.EffectWrite || l.Tools[name].Effect == step.EffectDestructive
	}) {
		l.report(RuleVacuous, task.At("expected", "writes"), "give tools their effect", "no tool is declared as a write, so only MCP annotations could fail this")
	}
}
