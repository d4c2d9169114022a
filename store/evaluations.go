package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

// Evaluation is one execution of a task suite. Its runs carry its id in their labels.
type Evaluation struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Suite is the suite's path, and SuiteHash the hash of its content.
	Suite     string   `json:"suite"`
	SuiteHash string   `json:"suite_hash"`
	Command   []string `json:"command,omitempty"`
	Variants  []string `json:"variants,omitempty"`
	// Trials is the number for each task and variant; Planned is the number in all.
	Trials   int              `json:"trials"`
	Planned  int              `json:"planned"`
	Status   EvaluationStatus `json:"status"`
	Started  time.Time        `json:"started"`
	Finished time.Time        `json:"finished,omitzero"`
	// Options is whatever else the runner needs in order to resume.
	Options json.RawMessage `json:"-"`

	// Runs, Passed and Failed count the stored runs. Saving ignores them.
	Runs   int `json:"runs"`
	Passed int `json:"passed"`
	Failed int `json:"failed"`
}

// EvaluationStatus says how far an evaluation got.
type EvaluationStatus string

// The statuses of an evaluation.
const (
	EvaluationRunning     EvaluationStatus = "running"
	EvaluationFinished    EvaluationStatus = "finished"
	EvaluationInterrupted EvaluationStatus = "interrupted"
)

const (
	evaluationColumns = "id, name, suite, suite_hash, command, variants, trials, planned, status, started_ms, finished_ms, options"
	selectEvaluations = "SELECT " + evaluationColumns + `,
		(SELECT count(*) FROM runs WHERE evaluation = e.id),
		(SELECT count(*) FROM runs WHERE evaluation = e.id AND outcome = 'passed'),
		(SELECT count(*) FROM runs WHERE evaluation = e.id AND outcome = 'failed')
		FROM evaluations e `
)

func (e *Evaluation) values() []any {
	return []any{
		&e.ID, &e.Name, &e.Suite, &e.SuiteHash, asJSON{&e.Command}, asJSON{&e.Variants}, &e.Trials, &e.Planned,
		&e.Status, asMillis{&e.Started}, asMillis{&e.Finished}, asJSON{&e.Options},
	}
}

func (e *Evaluation) columns() []any { return append(e.values(), &e.Runs, &e.Passed, &e.Failed) }

// EvaluationDir is the folder for an evaluation's logs and other files. It is pruned with the evaluation.
func (s *Store) EvaluationDir(id string) string {
	// Escaping keeps any id inside a folder of its own.
	name := url.PathEscape(id)
	if strings.Trim(name, ".") == "" {
		name = "%2E" + name
	}
	return filepath.Join(filepath.Dir(s.path), "evaluations", name)
}

// SaveEvaluation creates an evaluation, or updates the one that has its id.
func (s *Store) SaveEvaluation(ctx context.Context, e Evaluation) error {
	if e.ID == "" || e.Started.IsZero() {
		return fmt.Errorf("%w evaluation: it needs an id and a start time", ErrInvalid)
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "REPLACE INTO evaluations ("+evaluationColumns+`, seq)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT seq FROM evaluations WHERE id = ?1))`, e.values()...)
		return err
	})
}

// Evaluations lists every evaluation, newest first.
func (s *Store) Evaluations(ctx context.Context) ([]Evaluation, error) {
	all, err := collect(ctx, s.reader, (*Evaluation).columns, selectEvaluations+"ORDER BY seq DESC")
	return all, s.explain(err)
}

// Evaluation returns the one that ref names: an id, a name (the newest that
// has it), a unique prefix of an id, or [Last].
func (s *Store) Evaluation(ctx context.Context, ref string) (Evaluation, error) {
	var seq int64
	err := s.reader.QueryRowContext(ctx,
		"SELECT seq FROM evaluations WHERE ?1 != '' AND ?1 IN (id, name) ORDER BY id = ?1 DESC, seq DESC LIMIT 1", ref).Scan(&seq)
	if errors.Is(err, sql.ErrNoRows) {
		seq, err = resolve(ctx, s.reader, "evaluation", ref)
	}
	if err != nil {
		return Evaluation{}, s.explain(err)
	}
	found, err := collect(ctx, s.reader, (*Evaluation).columns, selectEvaluations+"WHERE seq = ?", seq)
	return only(found, s.explain(err), "evaluation", ref)
}
