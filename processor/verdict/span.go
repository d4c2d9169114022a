// Package verdict writes and reads the span that carries a run's scores.
package verdict

import (
	"cmp"
	"encoding/json"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

const (
	attrRunID   = "wirescore.run.id"
	attrAgent   = "gen_ai.agent.name"
	attrTask    = "wirescore.run.task"
	attrSource  = "wirescore.run.source"
	attrOutcome = "wirescore.outcome"
	attrScore   = "wirescore.score."
	attrSummary = "wirescore.summary"

	attrName        = "gen_ai.evaluation.name"
	attrValue       = "gen_ai.evaluation.score.value"
	attrLabel       = "gen_ai.evaluation.score.label"
	attrExplanation = "gen_ai.evaluation.explanation"

	// maxFindings keeps the span within the limit on events that backends commonly have.
	maxFindings = 100
)

// Write makes span the verdict of a run. Findings are given in words only with
// content, since their messages quote the run.
func Write(span ptrace.Span, doc *scoring.Document, root pcommon.SpanID, content bool) {
	trace := spans.TraceID(&doc.Run)
	span.SetTraceID(trace)
	span.SetSpanID(spans.DerivedID(trace, "verdict"))
	span.SetParentSpanID(root)
	span.SetName("wirescore verdict")
	span.SetKind(ptrace.SpanKindInternal)
	span.SetStartTimestamp(spans.Timestamp(doc.End))
	span.SetEndTimestamp(span.StartTimestamp())

	summary := summarise(doc)
	writeAttributes(span.Attributes(), doc, &summary)
	findings := doc.Scorecard.Findings[:min(len(doc.Scorecard.Findings), maxFindings)]
	span.Events().EnsureCapacity(len(summary.Scores) + len(findings))
	span.SetDroppedEventsCount(uint32(len(doc.Scorecard.Findings) - len(findings)))
	for _, score := range summary.Scores {
		result := addEvent(span, "gen_ai.evaluation.result", 2)
		result.PutStr(attrName, "wirescore."+score.Dimension)
		result.PutDouble(attrValue, score.Value)
	}
	for i := range findings {
		writeFinding(addEvent(span, "wirescore.finding", 5), &findings[i], content)
	}
	if diagnosis := doc.Scorecard.Diagnosis; content && diagnosis != nil {
		span.Attributes().PutStr(attrExplanation, diagnosis.Summary)
	}
}

func writeAttributes(to pcommon.Map, doc *scoring.Document, summary *Summary) {
	to.EnsureCapacity(14 + len(summary.Scores))
	to.PutStr(step.AttrKind, step.SpanVerdict)
	to.PutStr(attrRunID, doc.ID)
	to.PutStr(attrOutcome, string(doc.Outcome()))
	to.PutStr(attrName, "wirescore")
	to.PutStr(attrLabel, string(doc.Outcome()))
	if total := doc.Scorecard.Total; total != nil {
		to.PutDouble(attrValue, *total)
	}
	putText(to, attrAgent, doc.Agent)
	putText(to, attrSource, string(doc.Source))
	putText(to, "gen_ai.conversation.id", doc.ConversationID)
	putText(to, "wirescore.rubric", doc.Scorecard.Rubric)
	if task := doc.Scorecard.Task; task != nil {
		to.PutStr(attrTask, task.ID)
	}
	for _, score := range summary.Scores {
		to.PutDouble(attrScore+score.Dimension, score.Value)
	}
	encoded, _ := json.Marshal(summary) // only a NaN fails, and Read then refuses the span
	to.PutStr(attrSummary, string(encoded))
}

func putText(to pcommon.Map, key, text string) {
	if text != "" {
		to.PutStr(key, text)
	}
}

func addEvent(span ptrace.Span, name string, size int) pcommon.Map {
	event := span.Events().AppendEmpty()
	event.SetName(name)
	event.SetTimestamp(span.EndTimestamp())
	event.Attributes().EnsureCapacity(size)
	return event.Attributes()
}

func writeFinding(to pcommon.Map, finding *scoring.Finding, content bool) {
	to.PutStr("wirescore.finding.kind", finding.Kind)
	to.PutStr("wirescore.finding.severity", string(finding.Severity))
	to.PutDouble("wirescore.finding.points", finding.Points)
	putText(to, "wirescore.finding.cause", string(finding.Cause))
	if finding.Step != nil {
		to.PutInt("wirescore.finding.step", int64(*finding.Step))
	}
	if content {
		putText(to, attrExplanation, finding.Message)
		putText(to, "wirescore.finding.evidence", finding.Evidence)
		putText(to, "wirescore.finding.suggestion", finding.Suggestion)
	}
}

// StripContent removes the words from a verdict that another processor wrote with content.
func StripContent(span ptrace.Span) {
	span.Attributes().Remove(attrExplanation)
	for _, event := range span.Events().All() {
		event.Attributes().RemoveIf(func(key string, _ pcommon.Value) bool {
			return key == attrExplanation || key == "wirescore.finding.evidence" || key == "wirescore.finding.suggestion"
		})
	}
}

// Read returns the summary of a verdict span. It is false for any other span.
func Read(span ptrace.Span) (Summary, bool) {
	text := func(key string) string {
		if value, ok := span.Attributes().Get(key); ok {
			return value.Str()
		}
		return ""
	}
	if spans.Kind(span) != step.SpanVerdict {
		return Summary{}, false
	}
	var s Summary
	if json.Unmarshal([]byte(text(attrSummary)), &s) != nil {
		return Summary{}, false
	}
	s.RunID, s.Agent, s.Task = text(attrRunID), text(attrAgent), text(attrTask)
	s.Source, s.Outcome = cmp.Or(step.Source(text(attrSource)), step.SourceLive), scoring.Outcome(text(attrOutcome))
	for _, dimension := range Dimensions {
		if value, ok := span.Attributes().Get(attrScore + dimension); ok {
			s.Scores = append(s.Scores, Score{dimension, value.Double()})
		}
	}
	return s, true
}
