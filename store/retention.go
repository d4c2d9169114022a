package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math"
	"os"
	"time"
)

// DefaultMaxSizeMB bounds a store whose retention sets no size.
const DefaultMaxSizeMB = 10_000

// Retention says which runs to delete. Pinned runs and runs that a person has
// reviewed are always spared. The zero value only bounds the size.
type Retention struct {
	// MaxAgeDays deletes runs that were saved longer ago. Zero is no limit.
	MaxAgeDays float64 `yaml:"max_age_days"`
	// MaxSizeMB deletes the oldest runs until the database fits.
	// Zero is [DefaultMaxSizeMB], and a negative number is no limit.
	MaxSizeMB float64 `yaml:"max_size_mb"`
	// Evaluations lets evaluations be deleted too, each as a whole.
	Evaluations bool `yaml:"evaluations"`
}

// Pruned says what [Store.Prune] did.
type Pruned struct {
	Runs        int   `json:"runs"`
	Evaluations int   `json:"evaluations"`
	BytesBefore int64 `json:"bytes_before"`
	BytesAfter  int64 `json:"bytes_after"`
	// OverSize means that the spared runs alone exceed the size limit.
	OverSize bool `json:"over_size"`
}

const (
	// Pruning works in short transactions, so that saves are not kept waiting.
	pruneChunk  = 500
	vacuumPages = 2000

	unprotected = "NOT pinned AND seq NOT IN (SELECT seq FROM reviews WHERE decision IS NOT NULL)"
	usedBytes   = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)

// Prune deletes what the retention no longer covers, oldest first, and gives
// the space back to the file system. It is cheap when there is nothing to delete.
func (s *Store) Prune(ctx context.Context, retention Retention) (Pruned, error) {
	p := pruner{store: s, strays: retention.Evaluations, maxBytes: math.MaxInt64}
	if retention.MaxAgeDays < 0 {
		return p.Pruned, fmt.Errorf("%w retention: the age cannot be negative", ErrInvalid)
	}
	if retention.MaxAgeDays > 0 {
		p.cutoff = time.Now().UnixMilli() - int64(min(retention.MaxAgeDays, 1e6)*float64(24*time.Hour/time.Millisecond))
	}
	if size := cmp.Or(retention.MaxSizeMB, DefaultMaxSizeMB); size > 0 {
		p.maxBytes = int64(min(size, 1e12) * 1e6)
	}
	if err := s.reader.QueryRowContext(ctx, usedBytes).Scan(&p.BytesBefore); err != nil {
		return p.Pruned, s.explain(err)
	}
	if p.BytesAfter = p.BytesBefore; p.cutoff == 0 && !p.tooBig() {
		return p.Pruned, nil
	}
	err := p.repeat(ctx, p.deleteRuns)
	if err == nil && retention.Evaluations {
		err = p.repeat(ctx, p.deleteEvaluation)
	}
	if err == nil && p.Runs+p.Evaluations > 0 {
		err = p.shrink(ctx)
	}
	for _, folder := range p.folders {
		if err == nil {
			err = os.RemoveAll(folder)
		}
	}
	p.OverSize = p.tooBig()
	return p.Pruned, err
}

type pruner struct {
	store *Store
	Pruned
	cutoff, maxBytes int64
	// strays lets runs go whose evaluation is not in the store.
	strays bool
	// folders belong to the evaluations that were deleted with all their runs.
	folders []string
}

func (p *pruner) tooBig() bool { return p.BytesAfter > p.maxBytes }

// repeat runs round, in a transaction each time, until it has no more to do.
func (p *pruner) repeat(ctx context.Context, round func(context.Context, *sql.Tx) (more bool, err error)) error {
	for more := true; more; {
		started := time.Now()
		err := p.store.write(ctx, func(tx *sql.Tx) (err error) {
			if more, err = round(ctx, tx); err != nil {
				return err
			}
			return tx.QueryRowContext(ctx, usedBytes).Scan(&p.BytesAfter)
		})
		if err != nil {
			return err
		}
		if more {
			// Other processes poll for the lock, so they get it only if it stays free for a while.
			time.Sleep(time.Since(started) / 2)
		}
	}
	return nil
}

// deleteRuns deletes some of the oldest runs outside evaluations.
func (p *pruner) deleteRuns(ctx context.Context, tx *sql.Tx) (bool, error) {
	if p.cutoff == 0 && !p.tooBig() {
		return false, nil
	}
	// The running total stops at the run that makes the store fit.
	deleted, err := execCount(ctx, tx, `DELETE FROM runs WHERE seq IN (
		SELECT seq FROM (
			SELECT seq, saved_ms, total(bytes) OVER (ORDER BY seq) - bytes AS freed FROM (
				SELECT seq, saved_ms, (SELECT 2 * (octet_length(run) + octet_length(scorecard)) FROM documents d WHERE d.seq = r.seq) AS bytes
				FROM runs r WHERE (+evaluation = '' OR ?4 AND evaluation NOT IN (SELECT id FROM evaluations))
				AND (saved_ms < ?1 OR ?2 > 0) AND `+unprotected+` ORDER BY seq LIMIT ?3))
		WHERE saved_ms < ?1 OR freed < ?2)`, p.cutoff, p.BytesAfter-p.maxBytes, pruneChunk, p.strays)
	p.Runs += deleted
	return deleted > 0, err
}

// deleteEvaluation deletes the oldest evaluation that is due. Its protected runs stay.
func (p *pruner) deleteEvaluation(ctx context.Context, tx *sql.Tx) (bool, error) {
	ids, err := collect(ctx, tx, itself[string], `DELETE FROM evaluations WHERE seq = (SELECT min(seq) FROM evaluations
		WHERE coalesce(finished_ms, started_ms) < ? OR (? AND status != ?)) RETURNING id`, p.cutoff, p.tooBig(), EvaluationRunning)
	if len(ids) == 0 {
		return false, err
	}
	deleted, err := execCount(ctx, tx, "DELETE FROM runs WHERE evaluation = ? AND "+unprotected, ids[0])
	p.Evaluations, p.Runs = p.Evaluations+1, p.Runs+deleted
	if err != nil {
		return false, err
	}
	var emptied bool
	err = tx.QueryRowContext(ctx, "SELECT count(*) = 0 FROM runs WHERE evaluation = ?", ids[0]).Scan(&emptied)
	if emptied {
		p.folders = append(p.folders, p.store.EvaluationDir(ids[0]))
	}
	return true, err
}

// shrink drops the texts that no run uses, and cuts the free pages off the file.
func (p *pruner) shrink(ctx context.Context) error {
	err := p.repeat(ctx, func(ctx context.Context, tx *sql.Tx) (bool, error) {
		_, err := tx.ExecContext(ctx, `WITH used AS MATERIALIZED (SELECT DISTINCT tools, prompts FROM documents)
			DELETE FROM texts WHERE id NOT IN (
				SELECT tools FROM used WHERE tools IS NOT NULL UNION SELECT value FROM used, json_each(prompts)
				UNION SELECT text FROM run_rules)`)
		if err == nil {
			// A judge's reasoning quotes runs, so it does not outlive them.
			_, err = tx.ExecContext(ctx, "DELETE FROM judge_cache WHERE saved_ms < ?", p.cutoff)
		}
		return false, err
	})
	if err != nil {
		return err
	}
	err = p.repeat(ctx, func(ctx context.Context, tx *sql.Tx) (bool, error) {
		// The pragma gives one empty row for each page that it frees.
		freed, err := collect(ctx, tx, func(*struct{}) []any { return nil }, fmt.Sprintf("PRAGMA incremental_vacuum(%d)", vacuumPages))
		return len(freed) == vacuumPages, err
	})
	if err != nil {
		return err
	}
	_, err = p.store.writer.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	return p.store.explain(err)
}

func execCount(ctx context.Context, tx *sql.Tx, query string, args ...any) (int, error) {
	result, err := tx.ExecContext(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	count, err := result.RowsAffected()
	return int(count), err
}
