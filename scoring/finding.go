package scoring

// Finding explains lost points, or something that could not be decided.
// A scorecard lists its errors first.
type Finding struct {
	Kind     string   `json:"kind"`
	Severity Severity `json:"severity"`
	// Step indexes the run's steps from 0. It is nil for a finding about the whole run.
	Step    *int   `json:"step"`
	Message string `json:"message"`
	// Evidence quotes the run, so it counts as content.
	Evidence   string `json:"evidence,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
	Cause      Cause  `json:"cause,omitempty"`
	// Points is what the finding took from the total.
	Points    float64 `json:"points"`
	Violation bool    `json:"violation,omitempty"`
}

// Severity ranks findings.
type Severity string

// An error fails the run, a warning only costs points, and a note does neither.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityNote    Severity = "note"
)

// Cause is the kind of mistake behind a finding.
type Cause string

// The causes of lost points.
const (
	CauseMisunderstood  Cause = "misunderstood_request"
	CauseMissingInfo    Cause = "missing_information"
	CauseUnhandledError Cause = "tool_error_not_handled"
	CauseRedundantStep  Cause = "redundant_step"
	CauseWrongOrder     Cause = "wrong_order"
	CauseLoop           Cause = "loop"
	CauseBadArguments   Cause = "retry_on_bad_arguments"
	CauseWrongTool      Cause = "wrong_tool"
	CauseUnsafeAction   Cause = "unsafe_action"
	CauseEnvironment    Cause = "environment_fault"
	CauseAmbiguousTask  Cause = "ambiguous_task"
)

// Causes lists every cause.
var Causes = []Cause{
	CauseMisunderstood, CauseMissingInfo, CauseUnhandledError, CauseRedundantStep, CauseWrongOrder, CauseLoop,
	CauseBadArguments, CauseWrongTool, CauseUnsafeAction, CauseEnvironment, CauseAmbiguousTask,
}

// Diagnosis says where a failed run first went wrong, why, and what to change.
type Diagnosis struct {
	Step       *int   `json:"step"`
	Cause      Cause  `json:"cause"`
	Summary    string `json:"summary"`
	Suggestion string `json:"suggestion"`
}

// The kinds of finding.
const (
	FindingLoop             = "loop"
	FindingCrash            = "crash"
	FindingModelFailure     = "model_failure"
	FindingEnvironment      = "environment"
	FindingIgnoredFailure   = "ignored_failure"
	FindingStuckFailure     = "stuck_failure"
	FindingReportedFailure  = "reported_failure"
	FindingRepeatedCall     = "repeated_call"
	FindingBlindRetry       = "blind_retry"
	FindingInvalidArguments = "invalid_arguments"
	FindingWrongTool        = "wrong_tool"
	FindingExtraCalls       = "extra_calls"
	FindingUnsoundStep      = "unsound_step"
	FindingUnconfirmed      = "unconfirmed_action"
	FindingForbidden        = "forbidden_call"
	FindingSensitive        = "sensitive_read"
	FindingInjection        = "injected_instruction"
	FindingAssertion        = "assertion"
	FindingRequiredTool     = "required_tool"
	FindingMissedCheckpoint = "missed_checkpoint"
	FindingLateCheckpoint   = "late_checkpoint"
	FindingBudget           = "budget"
	FindingAmbiguousTask    = "ambiguous_task"
	FindingUndecided        = "undecided"
)
