package stitch

import (
	"slices"

	"github.com/wirescore/wirescore/step"
)

// redactRun leaves out tools and URLs, which were redacted when they were first seen.
func (t *Tracer) redactRun(r *step.Run) {
	redactor := t.opts.Redactor
	for _, text := range [...]*string{&r.Agent, &r.AgentVersion, &r.Task, &r.Output, &r.Spoiled} {
		*text = redactor.String(*text)
	}
	if r.ConversationID != r.TraceID {
		r.ConversationID = redactor.String(r.ConversationID)
	}
	for i := range r.Context {
		redactor.Message(&r.Context[i])
	}
	r.Files = slices.Clone(r.Files)
	for i := range r.Files {
		r.Files[i].Path, r.Files[i].Content = redactor.String(r.Files[i].Path), redactor.String(r.Files[i].Content)
	}
	if len(r.World) > 0 {
		r.World = redactor.JSON(r.World)
	}
}
