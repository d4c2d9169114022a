package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strconv"

	"github.com/wirescore/wirescore/internal/jsonl"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// ReadFile yields the run documents of a JSON or JSON Lines file, or of standard input
// for "-". It stops at a bad line, since figures from part of a file would mislead.
func ReadFile(path string) iter.Seq2[*scoring.Document, error] {
	return func(yield func(*scoring.Document, error) bool) {
		if path == "-" {
			read(os.Stdin, "standard input", yield)
			return
		}
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		read(file, path, yield)
	}
}

func read(r io.Reader, name string, yield func(*scoring.Document, error) bool) {
	for value, err := range jsonl.Read(r) {
		if err != nil {
			yield(nil, fmt.Errorf("%s:%d: not a run document: %w", name, value.Line, err))
			return
		}
		for item := range value.Items() {
			doc, err := decode(item.JSON, item.Line)
			if err != nil {
				yield(nil, fmt.Errorf("%s:%d: %w", name, item.Line, err))
				return
			}
			if !yield(doc, nil) {
				return
			}
		}
	}
}

// label is a name that a script may have written as a number.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*l = label(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

func decode(line []byte, number int) (*scoring.Document, error) {
	doc := &scoring.Document{}
	fields := struct {
		*step.Run
		ID        label              `json:"id"`
		Task      label              `json:"task"`
		Trial     json.Number        `json:"trial"` // A data frame writes 1 as 1.0.
		Scorecard *scoring.Scorecard `json:"scorecard"`
	}{Run: &doc.Run, ID: label("line " + strconv.Itoa(number))}
	err := json.Unmarshal(line, &fields)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil, fmt.Errorf("%s cannot be a JSON %s; correct or remove the line", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return nil, fmt.Errorf("not a run document (%w); the file needs one JSON object a line", err)
	}
	if fields.Scorecard == nil {
		return nil, errors.New("the run has no scorecard; score it first with 'wirescore score FILE --json'")
	}
	if fields.Trial != "" {
		trial, _ := fields.Trial.Float64()
		if doc.Trial = new(int(trial)); float64(*doc.Trial) != trial {
			return nil, fmt.Errorf("the trial %s is not a whole number; correct or remove the line", fields.Trial)
		}
	}
	doc.ID, doc.Task, doc.Scorecard = string(fields.ID), string(fields.Task), *fields.Scorecard
	return doc, complete(doc)
}

// complete checks a scorecard, and fills in the counts that a minimal one leaves out.
func complete(doc *scoring.Document) error {
	card := &doc.Scorecard
	parts := &card.Dimensions
	for _, score := range []*float64{card.Total, card.Process, card.Result, parts.Soundness, parts.Efficiency, parts.Recovery, parts.Cost} {
		if score != nil && (*score < 0 || *score > 100) {
			return fmt.Errorf("the scorecard has a score of %g; scores run from 0 to 100", *score)
		}
	}
	if r := card.Recovery; r.Recovered < 0 || r.Recovered > r.Episodes {
		return fmt.Errorf("the scorecard has recovered from %d of %d episodes; correct or remove the line", r.Recovered, r.Episodes)
	}
	if card.Rubric != "" {
		return nil
	}
	if card.Loops == nil {
		for _, f := range card.Findings {
			if f.Kind == scoring.FindingLoop {
				card.Loops = append(card.Loops, scoring.Loop{})
			}
		}
	}
	var calls, violating int
	for i := range doc.Steps {
		if doc.Steps[i].Kind == step.KindTool {
			calls++
		}
		if doc.Steps[i].Label == step.LabelViolating {
			violating++
		}
	}
	card.ToolCalls, card.Violations = max(card.ToolCalls, calls), max(card.Violations, violating)
	return nil
}
