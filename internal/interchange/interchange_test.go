package interchange

import (
	"bytes"
	"encoding/json"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store/storetest"
)

func scoreAgain(t *testing.T, file io.Reader) (docs []*scoring.Document) {
	config, err := settings.Load(t.TempDir(), "")
	require.NoError(t, err)
	recorded, err := engine.NewRecorded(config, func(doc *scoring.Document) { docs = append(docs, doc) })
	require.NoError(t, err)
	require.NoError(t, recorded.Score(t.Context(), "export", file))
	return docs
}

func TestExportsScoreTheSame(t *testing.T) {
	flagged := storetest.Looping("flagged", "A1 到哪了？", 2)
	flagged.Steps[1].Result, flagged.Steps[1].FailedBy, flagged.Steps[3].CallID = "the shelf is bare", step.FailedByFlag, "call_1"
	flagged.Steps[3].Status, flagged.Steps[3].Result = step.StatusOK, "shipped"
	unrequested := storetest.Looping("unrequested", "Where is A1?", 1)
	unrequested.Steps[0].ToolCalls, unrequested.Steps[1].Via, unrequested.Steps[1].Arguments = nil, step.ViaText, json.RawMessage(`{"id":"A2"}`)

	for name, write := range map[string]func(io.Writer, *scoring.Document) error{
		"otlp": func(w io.Writer, doc *scoring.Document) error { return OTLP(w, doc, true) }, "transcript": Transcript,
	} {
		var file bytes.Buffer
		before := map[string]*scoring.Document{}
		for _, doc := range []*scoring.Document{storetest.Looping("loop", "Where is A1?", 4), flagged, unrequested} {
			doc = new(scoring.Scorer).Score(doc.Run, nil)
			before[doc.ID] = doc
			require.NoError(t, write(&file, doc))
			assert.True(t, FitsTranscript(doc))
		}
		after := scoreAgain(t, &file)
		require.Len(t, after, len(before), name)
		for _, doc := range after {
			want, got := before[doc.ID].Scorecard, doc.Scorecard
			require.Equal(t, 1, want.Recovery.Episodes)
			assert.Equal(t, []any{want.Passed, want.Total, want.Episodes, want.Loops}, []any{got.Passed, got.Total, got.Episodes, got.Loops}, "%s as %s", doc.ID, name)
		}
	}
}

func TestWhatATranscriptCannotHold(t *testing.T) {
	doc := storetest.Passed("r", "a private question")
	var file bytes.Buffer
	require.NoError(t, OTLP(&file, doc, false))
	assert.NotContains(t, file.String(), "private")
	assert.ErrorContains(t, Transcript(io.Discard, scoreAgain(t, &file)[0]), "without its content")

	doc.ExitCode = new(1)
	assert.False(t, FitsTranscript(new(scoring.Scorer).Score(doc.Run, nil)))
}
