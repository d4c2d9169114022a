package engine

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/processor/otlpjson"
	"github.com/wirescore/wirescore/proxy/recorded"
	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// headBytes is how much of a file is looked at to tell its format.
const headBytes = 64 << 10

// Recorded scores files through the decoders, stitcher and processor that live traffic takes.
type Recorded struct {
	tracer *stitch.Tracer
	scorer *processor.Offline
}

// NewRecorded calls emit with each run, in the order of the input.
func NewRecorded(config *settings.Settings, emit func(*scoring.Document)) (*Recorded, error) {
	rules, err := config.Files().Load(processor.Rules{})
	if err != nil {
		return nil, err
	}
	redactor, err := redact.New(config.Redact)
	if err != nil {
		return nil, err
	}
	scorer := processor.NewOffline(processor.Hooks{Rules: *rules, Redact: redactor.Run}, emit)
	tracer, err := stitch.New(stitch.Options{
		Config: config.Runs, TracerProvider: stitch.NewProvider(sdktrace.WithSpanProcessor(scorer)),
		Redactor: redactor, Content: true, Source: step.SourceScore, Recorded: true,
	})
	return &Recorded{tracer: tracer, scorer: scorer}, err
}

// Score reads a HAR, an OTLP/JSON export or chat transcripts. It scores all
// that it can read, and then returns what was wrong with the rest.
func (r *Recorded) Score(ctx context.Context, name string, file io.Reader) error {
	text := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), headBytes)
	head, err := text.Peek(headBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return fmt.Errorf("%s: %w", name, err)
	case otlpjson.Detect(head):
		err = r.readTraces(name, text)
	case gjson.GetBytes(head, "log").IsObject() && !gjson.GetBytes(head, "messages").Exists():
		err = recorded.ReadHAR(text, name, r.tracer)
	default:
		err = recorded.ReadTranscripts(text, name, r.tracer)
	}
	return errors.Join(err, r.scorer.Shutdown(ctx))
}

func (r *Recorded) readTraces(name string, text io.Reader) error {
	var problems []error
	for traces, err := range otlpjson.Read(text) {
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
			continue
		}
		r.scorer.Add(traces)
	}
	return errors.Join(problems...)
}
