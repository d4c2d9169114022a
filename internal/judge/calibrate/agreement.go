package calibrate

import (
	"slices"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

// Agreement compares one judge's answers with known ones.
type Agreement struct {
	Judge string `json:"judge"`
	// Against says where the known answers came from.
	Against string `json:"against"`
	// Cases counts those that the judge answered; Agreed, those that it answered rightly.
	Cases  int `json:"cases"`
	Agreed int `json:"agreed"`
	// Kappa is Cohen's. It is nil when both sides always gave one and the same answer.
	Kappa *float64 `json:"kappa"`

	got, want map[string]int
}

// Where known answers come from.
const (
	againstFixed  = "fixed set"
	againstPeople = "reviewers"
	againstThen   = "reviewers, as first judged"
	againstCauses = "reviewers' causes, as first judged"
)

type agreements []*Agreement

func (all *agreements) add(judge, against, got, want string) {
	at := slices.IndexFunc(*all, func(a *Agreement) bool { return a.Judge == judge && a.Against == against })
	if at < 0 {
		at, *all = len(*all), append(*all, &Agreement{Judge: judge, Against: against, got: map[string]int{}, want: map[string]int{}})
	}
	(*all)[at].add(got, want)
}

func (a *Agreement) add(got, want string) {
	a.Cases++
	a.got[got]++
	a.want[want]++
	if got == want {
		a.Agreed++
	}
	// All terms are scaled by the square of the count, to stay whole numbers.
	chance, all := 0, a.Cases*a.Cases
	for label, n := range a.got {
		chance += n * a.want[label]
	}
	if a.Kappa = nil; chance < all {
		a.Kappa = new(float64(a.Agreed*a.Cases-chance) / float64(all-chance))
	}
}

// AsJudged compares decisions with the verdicts that they were made on. It calls no model.
func AsJudged(items []store.Review) []*Agreement {
	var all agreements
	for i := range items {
		item := &items[i]
		against, want := againstThen, review.ChoiceOf(item.Decision)
		if review.BriefIn(item).Topic == scoring.TopicCause {
			against, want = againstCauses, string(item.Decision.Cause)
		}
		for _, v := range item.Verdicts {
			if v.Choice != "" && want != "" && !item.Decision.Ambiguous {
				all.add(v.Judge, against, v.Choice, want)
			}
		}
	}
	return all
}
