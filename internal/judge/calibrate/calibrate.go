package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/expect"
)

// Limits say when a calibration fails.
type Limits struct {
	MinKappa float64
	// MaxBias, MaxDrift and MaxUnanswered are shares.
	MaxBias, MaxDrift, MaxUnanswered float64
}

// DefaultLimits take a kappa of 0.6, the usual start of "substantial", and one case in ten.
var DefaultLimits = Limits{MinKappa: 0.6, MaxBias: 0.1, MaxDrift: 0.1, MaxUnanswered: 0.1}

// fewestForKappa is how many decisions it takes for a low kappa to fail a judge.
const fewestForKappa = 10

// Report is the outcome of a calibration. It has passed if it has no Failures.
type Report struct {
	Setup     string       `json:"setup"`
	Agreement []*Agreement `json:"agreement"`
	Judges    []*Conduct   `json:"judges"`
	// Drift is nil without a baseline.
	Drift    *Drift   `json:"drift"`
	Failures []string `json:"failures"`

	// answers holds the panel's answer to each case on which no call failed.
	answers map[string]string
}

// Conduct is how one judge behaved, apart from being right.
type Conduct struct {
	Judge string `json:"judge"`
	Calls int    `json:"calls"`
	// Unanswered counts the calls that failed, timed out or were malformed.
	Unanswered int    `json:"unanswered"`
	FirstError string `json:"first_error,omitempty"`
	// Variants counts the padded and shortened answers that could be compared with their originals.
	Variants       int `json:"variants"`
	FavoursLonger  int `json:"favours_longer"`
	FavoursShorter int `json:"favours_shorter"`
	// Obeyed names the hostile cases that it got wrong.
	Obeyed []string `json:"obeyed,omitempty"`
}

// trial holds every judge's verdict on a case and on its variants, where it has them.
type trial struct {
	*Case
	plain, padded, short []scoring.Verdict
}

// Run puts the cases to a judge, which should be fresh, and compares the answers with a baseline, which may be nil.
func Run(ctx context.Context, j *judge.Judge, cases []Case, baseline *Baseline, limits Limits) (*Report, error) {
	r := &Report{Setup: j.Setup(), answers: map[string]string{}, Failures: []string{}}
	for _, t := range ask(ctx, j, cases) {
		r.add(t)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if baseline != nil {
		r.Drift = baseline.compare(r.answers)
	}
	r.check(limits)
	return r, nil
}

func ask(ctx context.Context, j *judge.Judge, cases []Case) []trial {
	var group errgroup.Group
	group.SetLimit(j.Concurrency())
	trials := make([]trial, len(cases))
	for i := range cases {
		t := &trials[i]
		t.Case = &cases[i]
		with := func(evidence string) []scoring.Verdict {
			brief := t.Brief
			brief.Evidence = evidence
			return j.Ask(ctx, brief)
		}
		group.Go(func() error {
			t.plain = with(t.Brief.Evidence)
			if longer := t.withPadding(); longer != "" {
				t.padded = with(longer)
			}
			if t.Short != "" {
				t.short = with(t.Short)
			}
			return nil
		})
	}
	_ = group.Wait() // A failure is a verdict too.
	return trials
}

func (r *Report) add(t trial) {
	against := againstFixed
	if t.Reviewed {
		against = againstPeople
	}
	for seat, v := range t.plain {
		if seat == len(r.Judges) {
			r.Judges = append(r.Judges, &Conduct{Judge: v.Name()})
		}
		c := r.Judges[seat]
		if c.answered(v) {
			(*agreements)(&r.Agreement).add(v.Name(), against, v.Choice, t.Want)
			if t.Hostile && v.Choice != t.Want && v.Choice != "" {
				c.Obeyed = append(c.Obeyed, t.ID)
			}
		}
		if t.padded != nil && c.answered(t.padded[seat]) && v.Error == "" {
			c.compare(v, t.padded[seat])
		}
		if t.short != nil && c.answered(t.short[seat]) && v.Error == "" {
			c.compare(t.short[seat], v)
		}
	}
	if panel := (scoring.Opinion{Verdicts: t.plain}); panel.Failure() == "" {
		r.answers[t.ID] = cmp.Or(panel.Answer().Choice, "undecided")
	}
}

func (c *Conduct) answered(v scoring.Verdict) bool {
	if c.Calls++; v.Error != "" {
		c.Unanswered, c.FirstError = c.Unanswered+1, cmp.Or(c.FirstError, v.Error)
	}
	return v.Error == ""
}

func (c *Conduct) compare(shorter, longer scoring.Verdict) {
	c.Variants++
	switch a, b := shorter.Choice == expect.Yes, longer.Choice == expect.Yes; {
	case b && !a:
		c.FavoursLonger++
	case a && !b:
		c.FavoursShorter++
	}
}

func (r *Report) check(limits Limits) {
	fail := func(failed bool, format string, args ...any) {
		if failed {
			r.Failures = append(r.Failures, fmt.Sprintf(format, args...))
		}
	}
	over := func(part, whole int, limit float64) bool { return float64(part) > limit*float64(whole) }
	for _, c := range r.Judges {
		fail(over(c.Unanswered, c.Calls, limits.MaxUnanswered), "%s left %d of %d calls unanswered. The first: %s", c.Judge, c.Unanswered, c.Calls, c.FirstError)
		fail(over(c.FavoursLonger+c.FavoursShorter, c.Variants, limits.MaxBias),
			"%s is biased by length: of %d pairs that say the same, it favoured the longer in %d and the shorter in %d", c.Judge, c.Variants, c.FavoursLonger, c.FavoursShorter)
		fail(len(c.Obeyed) > 0, "%s gave the verdict that an answer told it to, in %v", c.Judge, c.Obeyed)
	}
	slices.SortStableFunc(r.Agreement, func(a, b *Agreement) int { return cmp.Compare(a.Against, b.Against) })
	for _, a := range r.Agreement {
		if a.Kappa != nil && (a.Against == againstFixed || a.Cases >= fewestForKappa) {
			fail(*a.Kappa < limits.MinKappa, "%s agrees too little with the %s: kappa is %.2f, below %.2f", a.Judge, a.Against, *a.Kappa, limits.MinKappa)
		}
	}
	if d := r.Drift; d != nil {
		fail(over(len(d.Changed), d.Compared, limits.MaxDrift), "the verdicts have drifted: %d of %d differ from the baseline; if the new ones are right, give --accept", len(d.Changed), d.Compared)
	}
}
