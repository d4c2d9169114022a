package scoring

import (
	"encoding/json"
	"io"

	"github.com/wirescore/wirescore/step"
)

// WriteJSON writes the document as one line of JSON.
func (d *Document) WriteJSON(w io.Writer) error {
	steps := make([]any, len(d.Steps))
	for i := range d.Steps {
		steps[i] = d.Steps[i].View()
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		*step.Run
		Steps     []any      `json:"steps"`
		Scorecard *Scorecard `json:"scorecard"`
	}{&d.Run, steps, &d.Scorecard})
}
