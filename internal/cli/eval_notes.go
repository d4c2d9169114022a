package cli

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/step"
)

// evalNotes gathers what went wrong around the agent, and what to do about it.
type evalNotes struct {
	counted                           int
	spoiled, reruns, refused, unfired map[string]int
	// silent counts the trials in which no traffic was seen, and lastSilent is one of them.
	silent     int
	lastSilent runner.Result
	// replies holds, for each task and variant, the id of the first model reply of each trial.
	replies map[[3]string]bool
	cached  int
	// replays counts the replayed trials by their outcome, since no rate includes them.
	replays map[string]int
}

func newEvalNotes() *evalNotes {
	return &evalNotes{
		spoiled: map[string]int{}, reruns: map[string]int{}, refused: map[string]int{}, unfired: map[string]int{},
		replies: map[[3]string]bool{}, replays: map[string]int{},
	}
}

func (n *evalNotes) add(result runner.Result) {
	for _, cause := range result.Reruns {
		n.reruns[cause]++
	}
	if result.Spoiled != "" {
		n.spoiled[result.Spoiled]++
		return
	}
	if n.counted++; result.Replay {
		n.replays[string(result.Outcome())]++
	}
	n.noteCached(result)
	for _, fault := range result.UnfiredFaults {
		n.unfired[result.Task+": "+fault]++
	}
	calls := slices.Clone(result.HTTPCalls)
	for i := range result.Steps {
		calls = append(calls, result.Steps[i].HTTPCalls...)
	}
	for _, call := range calls {
		if address, err := url.Parse(call.URL); call.Refused && err == nil {
			n.refused[address.Host]++
		}
	}
	if len(result.Steps) == 0 {
		n.silent, n.lastSilent = n.silent+1, result
	}
}

// noteCached finds a gateway's cache by the reply id that it repeats.
func (n *evalNotes) noteCached(result runner.Result) {
	first := slices.IndexFunc(result.Steps, func(s step.Step) bool { return s.ResponseID != "" })
	if first < 0 || result.Replay {
		return
	}
	key := [3]string{result.Task, result.Variant, result.Steps[first].ResponseID}
	if n.replies[key] {
		n.cached++
	}
	n.replies[key] = true
}

func (n *evalNotes) print(p *terminal.Printer, outcome runner.Outcome, eng *engine.Engine) {
	printCounts(p, "Replayed, and so not counted as independent trials:", n.replays)
	printCounts(p, "Spoiled by the environment and not counted; --resume tries them again:", n.spoiled)
	printCounts(p, "Attempts that were spoiled and run again:", n.reruns)
	printCounts(p, "Requests refused; let a real host through with --allow:", n.refused)
	printCounts(p, "Trials in which a declared fault never fired:", n.unfired)
	if n.silent > 0 {
		p.Linef("\n%s had no steps. One left this log:\n  %s", terminal.Plural(n.silent, "trial"), terminal.Safe(n.lastSilent.Log))
		if code := n.lastSilent.ExitCode; code == nil || *code == 0 || eng.Proxy.Stats().Rejected.Count > 0 {
			p.Linef("%s", terminal.SafeLines(strings.Join(eng.Hints(&n.lastSilent.Run), "\n")))
		}
	}
	if n.cached > 0 {
		p.Linef("\n%s began with another trial's model reply, going by its id. If a cache served it, the trials\nare not independent: switch the cache off.", terminal.Plural(n.cached, "trial"))
	}
	if outcome.Strays > 0 {
		p.Linef("\nRefused for naming no trial: %s. Pass X-Wirescore-Run on, or use --parallel 1.", terminal.Plural(int(outcome.Strays), "request"))
	}
	if outcome.Unpinned > 0 {
		p.Linef("\nSigned or compressed, so not pinned: %s.", terminal.Plural(int(outcome.Unpinned), "model call"))
	}
	p.Linef("\nEvaluation %s of suite %s: %d of %s. Logs:\n  %s",
		outcome.ID, outcome.SuiteHash, n.counted, terminal.Plural(outcome.Planned, "trial"), terminal.Safe(outcome.Logs))
}

// printCounts lists the most frequent entries under a title, if there are any.
func printCounts(p *terminal.Printer, title string, counts map[string]int) {
	const most = 8
	if len(counts) == 0 {
		return
	}
	p.Linef("\n%s", p.Paint(terminal.Yellow, title))
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for _, name := range names[:min(len(names), most)] {
		p.Linef("%5d  %s", counts[name], terminal.Safe(name))
	}
	if len(names) > most {
		p.Linef("       and %d more", len(names)-most)
	}
}

func trialName(task, variant string) string { return strings.TrimSpace(task + " " + variant) }
