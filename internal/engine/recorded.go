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

// Recorded scores files through the decoders, stitcher and processor that live
// traffic takes. Reading, scoring and emitting each have a goroutine.
type Recorded struct {
	tracer *stitch.Tracer
	scorer *processor.Offline
	spans  spanStage
	docs   stage[*scoring.Document]
}

// NewRecorded calls emit with one run at a time, in the order of the input.
func NewRecorded(config *settings.Settings, emit func(*scoring.Document)) (*Recorded, error) {
	rules, err := config.Files().Load(processor.Rules{})
	if err != nil {
		return nil, err
	}
	redactor, err := redact.New(config.Redact)
	if err != nil {
		return nil, err
	}
	r := &Recorded{docs: stage[*scoring.Document]{work: emit, depth: 32}}
	r.scorer = processor.NewOffline(processor.Hooks{Rules: *rules, Redact: redactor.Run}, r.docs.put)
	r.spans = spanStage{r.scorer, stage[sdktrace.ReadOnlySpan]{work: r.scorer.OnEnd, depth: 2048}}
	r.tracer, err = stitch.New(stitch.Options{
		Config: config.Runs, TracerProvider: stitch.NewProvider(sdktrace.WithSpanProcessor(&r.spans)),
		Redactor: redactor, Content: true, Source: step.SourceScore, Recorded: true,
	})
	return r, err
}

// Score reads a HAR, an OTLP/JSON export or chat transcripts. It emits all
// that it can read, and then returns what was wrong with the rest.
func (r *Recorded) Score(ctx context.Context, name string, file io.Reader) error {
	r.docs.start()
	defer r.docs.finish()
	r.spans.start()
	err := r.read(name, file)
	r.spans.finish()
	return errors.Join(err, r.scorer.Shutdown(ctx))
}

func (r *Recorded) read(name string, file io.Reader) error {
	text := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), headBytes)
	head, err := text.Peek(headBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return fmt.Errorf("%s: %w", name, err)
	case otlpjson.Detect(head):
		return r.readTraces(name, text)
	case gjson.GetBytes(head, "log").IsObject() && !gjson.GetBytes(head, "messages").Exists():
		return recorded.ReadHAR(text, name, r.tracer)
	default:
		return recorded.ReadTranscripts(text, name, r.tracer)
	}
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
