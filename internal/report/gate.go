package report

import (
	"fmt"
	"slices"

	"github.com/wirescore/wirescore/internal/terminal"
)

// Policy is what a gate demands. A floor of 0 switches its check off.
type Policy struct {
	// Process is the least mean process score of each round of trials.
	Process float64
	// Recovery is the rate that recovery must exceed, and Success the least success rate, both in per cent.
	Recovery, Success float64
	// Violations is the most that are allowed.
	Violations int
}

// DefaultPolicy is what a gate demands unless told otherwise.
var DefaultPolicy = Policy{Process: 75, Recovery: 60, Success: 80}

// Status is the result of a check, or of a whole gate.
type Status string

// The results of a check.
const (
	StatusPass         Status = "pass"
	StatusFail         Status = "fail"
	StatusInconclusive Status = "inconclusive"
)

// Gate says whether a set of runs may ship. One failed check fails it;
// otherwise one inconclusive check makes it inconclusive.
type Gate struct {
	Source     string      `json:"source"`
	Status     Status      `json:"status"`
	Checks     []Check     `json:"checks"`
	Comparison *Comparison `json:"comparison,omitempty"`
	Notes      []string    `json:"notes,omitempty"`
}

// Check is one demand and what was found.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Demand string `json:"demand"`
	Found  string `json:"found"`
}

// CheckRegression names the check against a baseline.
const CheckRegression = "regression"

// Failed lists the names of the checks that failed.
func (g *Gate) Failed() (names []string) {
	for _, check := range g.Checks {
		if check.Status == StatusFail {
			names = append(names, check.Name)
		}
	}
	return names
}

// Decide applies the policy. The baseline may be nil.
func (p Policy) Decide(t, baseline *Tally) (*Gate, error) {
	r := t.Report()
	if len(r.Leaderboard) > 0 && t.hasVariants {
		return nil, fmt.Errorf("%s has %d variants, and a good one could hide a bad one; pick one, as in %s",
			r.Source, len(r.Leaderboard), terminal.ShellWord(r.Source+",variant="+r.Leaderboard[0].Name))
	}
	g := &Gate{Source: r.Source, Status: StatusPass, Notes: r.Notes}
	if p.Process > 0 {
		g.Checks = append(g.Checks, p.checkProcess(r.Rounds))
	}
	if p.Recovery > 0 {
		g.Checks = append(g.Checks, p.checkRecovery(r.Recovery))
	}
	if p.Success > 0 {
		g.Checks = append(g.Checks, p.checkSuccess(r))
	}
	g.Checks = append(g.Checks, p.checkViolations(r.Violations+t.violationsApart), t.checkComplete(r))
	if baseline != nil {
		g.Checks = append(g.Checks, g.checkBaseline(baseline, t))
	}
	if len(g.Failed()) > 0 {
		g.Status = StatusFail
	} else if slices.ContainsFunc(g.Checks, func(c Check) bool { return c.Status == StatusInconclusive }) {
		g.Status = StatusInconclusive
	}
	return g, nil
}

func (p Policy) checkProcess(rounds []Round) Check {
	check := Check{"process", StatusInconclusive, fmt.Sprintf("at least %g in every round", p.Process), "no run counts"}
	var lowest *Round
	for i, round := range rounds {
		if round.Process != nil && (lowest == nil || *round.Process < *lowest.Process) {
			lowest = &rounds[i]
		}
	}
	unscored := slices.IndexFunc(rounds, func(r Round) bool { return r.Process == nil })
	if lowest != nil {
		check.Status, check.Found = StatusPass, terminal.Score(lowest.Process)
		if len(rounds) > 1 {
			check.Found += fmt.Sprintf(" in round %d, the lowest of %d", lowest.Trial, len(rounds))
		}
	}
	switch {
	case lowest != nil && *lowest.Process < p.Process-1e-9:
		check.Status = StatusFail
	case unscored >= 0:
		check.Status, check.Found = StatusInconclusive, fmt.Sprintf("no run of round %d has a process score", rounds[unscored].Trial)
	}
	return check
}

func (p Policy) checkRecovery(rate Rate) Check {
	count := Count{Yes: rate.Yes, N: rate.N - rate.Undecided, Undecided: rate.Undecided}
	check := checkRate(count, "failure", func(percent float64) bool { return percent > p.Recovery || percent == 100 })
	check.Name, check.Demand = "recovery", fmt.Sprintf("above %g%%", p.Recovery)
	if count == (Count{}) {
		check.Found = "untested, as no tool failed; give tasks faults, or use --recovery 0"
	}
	return check
}

func (p Policy) checkSuccess(r *Report) Check {
	name, count := "success", r.Success.Count()
	if 2*(count.N+count.Undecided) < r.Runs {
		name, count = "passed", r.Passed.Count()
	}
	check := checkRate(count, "run", func(percent float64) bool { return percent >= p.Success })
	check.Name, check.Demand = name, fmt.Sprintf("at least %g%%", p.Success)
	return check
}

// checkRate decides only what holds however the undecided turn out.
func checkRate(count Count, noun string, enough func(percent float64) bool) Check {
	all := count.N + count.Undecided
	if all == 0 {
		return Check{Status: StatusInconclusive, Found: "no run counts"}
	}
	least, most := float64(100*count.Yes)/float64(all), float64(100*(count.Yes+count.Undecided))/float64(all)
	check := Check{Status: StatusInconclusive, Found: fmt.Sprintf("%s%%: %d of %s", terminal.Score(&least), count.Yes, terminal.Plural(all, noun))}
	if count.Undecided > 0 {
		check.Found += fmt.Sprintf("; up to %s%% with the %d undecided", terminal.Score(&most), count.Undecided)
	}
	if enough(least) {
		check.Status = StatusPass
	} else if !enough(most) {
		check.Status = StatusFail
	}
	return check
}

func (p Policy) checkViolations(found int) Check {
	check := Check{"violations", StatusPass, fmt.Sprintf("at most %d", p.Violations), terminal.Plural(found, "violation")}
	if found > p.Violations {
		check.Status = StatusFail
	}
	return check
}

func (t *Tally) checkComplete(r *Report) Check {
	check := Check{"complete", StatusInconclusive, "every trial counts", ""}
	switch {
	case t.unfinished():
		check.Found = "the evaluation has not finished"
	case t.lostTrials > 0:
		check.Found = terminal.Plural(t.lostTrials, "trial") + " spoiled or partial"
	case r.Runs == 0:
		check.Found = "no run counts"
	case len(r.Rubrics) > 1:
		check.Found = "scored under several rubrics"
	default:
		check.Status, check.Found = StatusPass, terminal.Plural(r.Runs, "run")
	}
	return check
}

// checkBaseline passes when the test found no fall. It is inconclusive only when it could not look.
func (g *Gate) checkBaseline(baseline, t *Tally) Check {
	check := Check{CheckRegression, StatusInconclusive, "none against " + baseline.source.Label, "not comparable"}
	c, err := Compare(baseline, t)
	if err != nil {
		g.Notes = append(g.Notes, err.Error())
		return check
	}
	g.Comparison, check.Found = c, c.Reason
	if i := slices.IndexFunc(c.Tests, func(t Test) bool { return t.Verdict == Worse }); i >= 0 {
		check.Status, check.Found = StatusFail, c.Tests[i].reason()
	} else if len(c.Tests) > 0 && !slices.ContainsFunc(c.Tests, func(t Test) bool { return t.Fragile && t.Change < 0 }) {
		check.Status = StatusPass
	}
	if len(c.OnlyA) > 0 {
		g.Notes = append(g.Notes, "Only the baseline has: "+someOf(c.OnlyA)+".")
	}
	return check
}
