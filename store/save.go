package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Save stores documents in one transaction, without changing them. A run whose
// id is already stored is replaced: it keeps its place, pin and reviews, and
// its old scorecard, if different, goes to [Store.History].
//
// A document that cannot be encoded is reported with [ErrInvalid], and the
// others are saved. After any other error none is.
func (s *Store) Save(ctx context.Context, docs ...*scoring.Document) error {
	if len(docs) == 0 {
		return nil
	}
	var invalid []error
	err := s.write(ctx, func(tx *sql.Tx) error {
		// The transaction watches ctx. Each statement doing so too would cost a goroutine.
		ctx := context.WithoutCancel(ctx)
		work := scratches.Get().(*scratch)
		defer scratches.Put(work)
		b := batch{tx: tx, insert: s.insert.in(ctx, tx), now: time.Now(), scratch: work}
		for _, doc := range docs {
			if err := b.save(ctx, doc); errors.Is(err, ErrInvalid) {
				invalid = append(invalid, err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(invalid...)
}

// insertStatements are those that every save needs, prepared once.
type insertStatements struct {
	run, document, words, findText *sql.Stmt
}

func (st *insertStatements) prepare(ctx context.Context, db *sql.DB) error {
	for target, query := range map[**sql.Stmt]string{
		&st.run:      "INSERT INTO runs (" + runColumns + ") VALUES (" + runPlaceholders() + ") ON CONFLICT (id) DO NOTHING",
		&st.document: "INSERT INTO documents (seq, title, problem, tools, prompts, scorecard, run) VALUES (?, ?, ?, ?, ?, ?, ?)",
		&st.words:    "INSERT INTO words (seq, hashes) VALUES (?, ?)",
		&st.findText: "SELECT id FROM texts WHERE sha256 = ?",
	} {
		var err error
		if *target, err = db.PrepareContext(ctx, query); err != nil { //nolint:sqlclosecheck // They last as long as db.
			return err
		}
	}
	return nil
}

func (st *insertStatements) in(ctx context.Context, tx *sql.Tx) insertStatements {
	return insertStatements{
		run: tx.StmtContext(ctx, st.run), document: tx.StmtContext(ctx, st.document),
		words: tx.StmtContext(ctx, st.words), findText: tx.StmtContext(ctx, st.findText),
	}
}

func runPlaceholders() string {
	return "?" + strings.Repeat(", ?", strings.Count(runColumns, ","))
}

// scratch is memory that is reused from one document to the next.
type scratch struct {
	json  bytes.Buffer
	words wordSet
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (w *scratch) encode(value any) (string, error) {
	w.json.Reset()
	encoder := json.NewEncoder(&w.json)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	w.json.Truncate(w.json.Len() - len("\n"))
	return w.json.String(), nil
}

// batch is one transaction's worth of saving.
type batch struct {
	tx     *sql.Tx
	insert insertStatements
	now    time.Time
	*scratch
	textIDs map[string]int64
	// lastTools spares encoding the tool definitions that consecutive runs share.
	lastTools   []step.ToolDefinition
	lastToolsID *int64
}

func (b *batch) save(ctx context.Context, doc *scoring.Document) error {
	if doc.ID == "" {
		return fmt.Errorf("%w run: it has no id", ErrInvalid)
	}
	packed, err := b.pack(ctx, doc)
	if err != nil {
		return fmt.Errorf("run %q: %w", doc.ID, err)
	}
	summary := summarize(doc, b.now)
	seq, err := b.putRun(ctx, summary.values(), doc.ID, packed.scorecard)
	if err != nil {
		return err
	}
	if _, err := b.insert.document.ExecContext(ctx, seq, summary.Title, summary.Problem,
		packed.tools, asJSON{packed.prompts}, packed.scorecard, packed.run); err != nil {
		return err
	}
	_, err = b.insert.words.ExecContext(ctx, seq, b.words.index(doc))
	return err
}

// putRun writes a run's row and clears the way for its document.
func (b *batch) putRun(ctx context.Context, values []any, id, scorecard string) (int64, error) {
	result, err := b.insert.run.ExecContext(ctx, values...)
	if err != nil {
		return 0, err
	}
	if inserted, _ := result.RowsAffected(); inserted > 0 {
		return result.LastInsertId()
	}
	var seq int64
	update := "UPDATE runs SET (" + runColumns + ") = (" + runPlaceholders() + ") WHERE id = ? RETURNING seq" //nolint:gosec // Constants only.
	if err := b.tx.QueryRowContext(ctx, update, append(values, id)...).Scan(&seq); err != nil {
		return 0, err
	}
	_, err = b.tx.ExecContext(ctx, `
		INSERT INTO earlier_scorecards (seq, replaced_ms, scorecard)
		SELECT seq, ?2, scorecard FROM documents WHERE seq = ?1 AND scorecard != ?3;
		DELETE FROM documents WHERE seq = ?1;
		DELETE FROM words WHERE seq = ?1`, seq, b.now.UnixMilli(), scorecard)
	return seq, err
}
