package processor

import (
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/processor/foreign"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/processor/verdict"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// prepare readies GenAI spans to be passed on, and leaves all others as they are.
func prepare(traces ptrace.Traces, content bool) {
	for _, span := range spans.All(traces) {
		kind := spans.Kind(span)
		if kind == "" && !foreign.IsGenAI(span) {
			continue
		}
		if !content {
			stripContent(span, kind)
		}
		if kind != step.SpanVerdict {
			span.Attributes().PutBool(spans.AttrScored, true)
		}
	}
}

func stripContent(span ptrace.Span, kind string) {
	switch kind {
	case "":
		foreign.StripContent(span)
	case step.SpanVerdict:
		verdict.StripContent(span)
	default:
		span.Attributes().RemoveIf(func(key string, _ pcommon.Value) bool { return step.IsContent(key) })
		span.Status().SetMessage("")
		if kind == step.SpanRun {
			span.Attributes().PutBool(step.AttrContentOmitted, true)
		}
	}
}

// withoutContent keeps of a run what its spans would carry without content, and of its scorecard what quotes nothing.
func withoutContent(doc *scoring.Document) *scoring.Document {
	bare := &scoring.Document{Run: step.Run{TraceID: doc.TraceID, Start: doc.Start, End: doc.End}, Scorecard: doc.Scorecard}
	for _, kv := range doc.AppendAttributes(nil, false) {
		bare.SetAttribute(string(kv.Key), kv.Value)
	}
	for _, whole := range doc.Steps {
		s := step.Step{Common: step.Common{Start: whole.Start, End: whole.End, SpanID: whole.SpanID, Label: whole.Label}}
		for _, kv := range whole.AppendAttributes(nil, false) {
			s.SetAttribute(string(kv.Key), kv.Value)
		}
		bare.Steps = append(bare.Steps, s)
	}
	card := &bare.Scorecard
	card.Diagnosis, card.Findings, card.Assertions = nil, slices.Clone(card.Findings), slices.Clone(card.Assertions)
	for i := range card.Findings {
		card.Findings[i].Message, card.Findings[i].Evidence, card.Findings[i].Suggestion = card.Findings[i].Kind, "", ""
	}
	for i := range card.Assertions {
		card.Assertions[i].Detail, card.Assertions[i].Reasoning = "", ""
	}
	card.Checkpoints = slices.Clone(card.Checkpoints)
	for i := range card.Checkpoints {
		card.Checkpoints[i].Detail = ""
	}
	return bare
}
