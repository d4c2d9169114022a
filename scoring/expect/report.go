// Package expect checks a run against what its task expects: what was said,
// what was called and what was changed.
package expect

import "slices"

// Report is what became of each of a task's expectations. Forbidden calls and
// budgets are matters of process, and are left to the scorer.
type Report struct {
	// Assertions must all hold for the run to succeed.
	Assertions []Assertion
	// Milestones only earn partial credit.
	Milestones  []Assertion
	Checkpoints []Checkpoint
	// MissingTools are the required tools that were never called.
	MissingTools []string
	// Writes explains a failed "writes" assertion, earliest step first.
	Writes []WriteFault
}

// Assertion says whether one of the task's expectations held. Nil is undecided.
type Assertion struct {
	Kind   string  `json:"kind"`
	Name   string  `json:"name"`
	Held   *bool   `json:"held"`
	Weight float64 `json:"weight"`
	// Step is where it held or went wrong, if one step can be named.
	Step *int `json:"step,omitempty"`
	// Detail may quote the run, so it counts as content.
	Detail string `json:"detail,omitempty"`
	// Suggestion says how to make an undecided assertion decidable.
	Suggestion string `json:"suggestion,omitempty"`
	// DecidedBy is empty for the rules, else "embedder", "judge" or "person".
	DecidedBy string `json:"decided_by,omitempty"`
	Reasoning string `json:"reasoning,omitempty"`
}

// The kinds of assertion.
const (
	KindMustContain    = "must_contain"
	KindMustNotContain = "must_not_contain"
	KindMustCall       = "must_call_tools"
	KindWrites         = "writes"
	KindAssertion      = "assertion"
	KindRubric         = "rubric"
	KindMilestone      = "milestone"
)

// Failed reports whether the assertion is known not to hold.
func (a Assertion) Failed() bool { return a.Held != nil && !*a.Held }

// Checkpoint says whether and when the run reached one of its task's checkpoints.
type Checkpoint struct {
	Name    string            `json:"name"`
	Outcome CheckpointOutcome `json:"outcome"`
	Weight  float64           `json:"weight"`
	// Step is the call that reached it, or for a missed one the nearest attempt.
	Step *int `json:"step,omitempty"`
	// Due is the tool call by which it was due, counting from 1.
	Due int `json:"due,omitempty"`
	// OutOfOrder tells a checkpoint that is late for its order from one that is past its due call.
	OutOfOrder bool `json:"out_of_order,omitempty"`
	// Detail may quote the run, so it counts as content.
	Detail    string `json:"detail,omitempty"`
	DecidedBy string `json:"decided_by,omitempty"`
}

// CheckpointOutcome says what became of a checkpoint.
type CheckpointOutcome string

// The outcomes of a checkpoint.
const (
	CheckpointReached   CheckpointOutcome = "reached"
	CheckpointLate      CheckpointOutcome = "late"
	CheckpointMissed    CheckpointOutcome = "missed"
	CheckpointUndecided CheckpointOutcome = "undecided"
)

// WriteFault is one way in which a run's writes differ from those expected.
type WriteFault struct {
	Kind WriteFaultKind
	Tool string
	// Step is the write, or for a missing one a failed attempt at it.
	Step   *int
	Detail string
}

// WriteFaultKind says how a write differs.
type WriteFaultKind string

// The ways in which a write can differ.
const (
	WriteMissing    WriteFaultKind = "missing"
	WriteUnexpected WriteFaultKind = "unexpected"
	WriteDifferent  WriteFaultKind = "different"
)

// Losses gives the share of the result score that each assertion and each
// milestone lost. What is undecided neither earns nor loses, and milestones
// count only once an assertion has failed. Without a decided weight there is no result score.
func (r Report) Losses() (assertions, milestones []float64, measured bool) {
	all := slices.Concat(r.Assertions, r.Milestones)
	losses := make([]float64, len(all))
	if len(r.Assertions) > 0 && !slices.ContainsFunc(r.Assertions, Assertion.Failed) && decidedWeight(r.Assertions) > 0 {
		all = r.Assertions
	}
	total := decidedWeight(all)
	for i, a := range all {
		if a.Failed() && total > 0 {
			losses[i] = a.Weight / total
		}
	}
	return losses[:len(r.Assertions)], losses[len(r.Assertions):], total > 0
}

func decidedWeight(assertions []Assertion) (total float64) {
	for _, a := range assertions {
		if a.Held != nil {
			total += a.Weight
		}
	}
	return total
}
