package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// packed is a document as its row has it: without the tool definitions and
// system prompts, which runs share through the texts table.
type packed struct {
	tools          *int64
	prompts        []int64
	scorecard, run string
}

const packedColumns = "d.tools, d.prompts, d.scorecard, d.run"

func (p *packed) columns() []any { return []any{&p.tools, asJSON{&p.prompts}, &p.scorecard, &p.run} }

func (b *batch) pack(ctx context.Context, doc *scoring.Document) (p packed, err error) {
	run := doc.Run
	run.Tools, run.Steps = nil, slices.Clone(run.Steps)
	p.prompts = []int64{}
	for _, message := range detachPrompts(&run) {
		id, err := b.share(ctx, message.Text)
		if err != nil {
			return p, err
		}
		p.prompts, message.Text = append(p.prompts, id), ""
	}
	if p.tools, err = b.shareTools(ctx, doc.Tools); err != nil {
		return p, err
	}
	if p.scorecard, err = b.encode(&doc.Scorecard); err != nil {
		return p, err
	}
	views := make([]any, len(run.Steps))
	for i := range run.Steps {
		views[i] = run.Steps[i].View()
	}
	p.run, err = b.encode(struct {
		*step.Run
		Steps []any `json:"steps"`
	}{&run, views})
	return p, err
}

// detachPrompts gives a run its own copy of its system messages, and lists them in order.
func detachPrompts(run *step.Run) (prompts []*step.Message) {
	detach := func(messages *[]step.Message) {
		if !slices.ContainsFunc(*messages, isPrompt) {
			return
		}
		*messages = slices.Clone(*messages)
		for i, message := range *messages {
			if isPrompt(message) {
				prompts = append(prompts, &(*messages)[i])
			}
		}
	}
	detach(&run.Context)
	for i := range run.Steps {
		if run.Steps[i].Kind == step.KindLLM {
			detach(&run.Steps[i].Input)
		}
	}
	return prompts
}

func isPrompt(message step.Message) bool { return message.Role == step.RoleSystem }

func (b *batch) shareTools(ctx context.Context, tools []step.ToolDefinition) (id *int64, err error) {
	if len(tools) == 0 {
		return id, nil
	}
	if !reflect.DeepEqual(tools, b.lastTools) {
		encoded, err := b.encode(tools)
		if err != nil {
			return nil, err
		}
		id, err := b.share(ctx, encoded)
		if err != nil {
			return nil, err
		}
		b.lastTools, b.lastToolsID = tools, &id
	}
	return b.lastToolsID, nil
}

// share stores a text unless it is there already, and returns its id.
func (b *batch) share(ctx context.Context, text string) (int64, error) {
	id, known := b.textIDs[text]
	if known {
		return id, nil
	}
	hash := sha256.Sum256([]byte(text))
	err := b.insert.findText.QueryRowContext(ctx, hash[:]).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		err = b.tx.QueryRowContext(ctx, "INSERT INTO texts (sha256, body) VALUES (?, ?) RETURNING id", hash[:], text).Scan(&id)
	}
	if b.textIDs == nil {
		b.textIDs = map[string]int64{}
	}
	b.textIDs[text] = id
	return id, err
}

// unpacker makes documents whole again, within one snapshot of the database.
type unpacker struct {
	tx    *sql.Tx
	texts map[int64]string
}

func (u *unpacker) unpack(ctx context.Context, p *packed) (*scoring.Document, error) {
	doc := new(scoring.Document)
	if err := errors.Join(json.Unmarshal([]byte(p.run), &doc.Run), json.Unmarshal([]byte(p.scorecard), &doc.Scorecard)); err != nil {
		return nil, fmt.Errorf("decode run %q: %w", doc.ID, err)
	}
	prompts := detachPrompts(&doc.Run)
	if len(prompts) != len(p.prompts) {
		return nil, fmt.Errorf("decode run %q: it has %d system messages and %d stored prompts", doc.ID, len(prompts), len(p.prompts))
	}
	for i, message := range prompts {
		var err error
		if message.Text, err = u.text(ctx, p.prompts[i]); err != nil {
			return nil, err
		}
	}
	if p.tools == nil {
		return doc, nil
	}
	tools, err := u.text(ctx, *p.tools)
	if err != nil {
		return nil, err
	}
	return doc, json.Unmarshal([]byte(tools), &doc.Tools)
}

func (u *unpacker) text(ctx context.Context, id int64) (string, error) {
	text, known := u.texts[id]
	if !known {
		if err := u.tx.QueryRowContext(ctx, "SELECT body FROM texts WHERE id = ?", id).Scan(&text); err != nil {
			return "", fmt.Errorf("read shared text %d: %w", id, err)
		}
		u.texts[id] = text
	}
	return text, nil
}
