package spans

import (
	"iter"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/step"
)

// AttrScored marks a span that a wirescore processor has taken, so that one further on leaves it alone.
const AttrScored = "wirescore.scored"

// Origin is where a span came from.
type Origin struct {
	Resource pcommon.Resource
	Scope    string
}

// All yields every span.
func All(traces ptrace.Traces) iter.Seq2[Origin, ptrace.Span] {
	return func(yield func(Origin, ptrace.Span) bool) {
		for _, resource := range traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				origin := Origin{resource.Resource(), scope.Scope().Name()}
				for _, span := range scope.Spans().All() {
					if !yield(origin, span) {
						return
					}
				}
			}
		}
	}
}

// Kind is the [step.AttrKind] of one of wirescore's own spans, and empty for any other.
func Kind(span ptrace.Span) string {
	if kind, ok := span.Attributes().Get(step.AttrKind); ok {
		return kind.Str()
	}
	return ""
}
