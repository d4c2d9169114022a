package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wirescore/wirescore/scoring"
)

// Last names the run or evaluation that was saved most recently. "last~1" is the one before it, and so on.
const Last = "last"

// stepsBack reads "last" or "last~N".
func stepsBack(ref string) (back uint64, ok bool) {
	number, relative := strings.CutPrefix(ref, Last+"~")
	back, err := strconv.ParseUint(number, 10, 31)
	if relative && err == nil {
		return back, true
	}
	return 0, ref == Last
}

// resolve finds the row of the runs or evaluations table that an id, a unique prefix of one, or [Last] names.
func resolve(ctx context.Context, db querier, noun, ref string) (int64, error) {
	type match struct {
		seq int64
		id  string
	}
	columns := func(m *match) []any { return []any{&m.seq, &m.id} }
	query := "SELECT seq, id FROM " + noun + "s "
	matches, err := collect(ctx, db, columns, query+"WHERE id >= ? AND id < ? ORDER BY id LIMIT 2", ref, afterPrefix(ref))
	exact := len(matches) > 0 && matches[0].id == ref
	if back, relative := stepsBack(ref); err == nil && !exact && relative {
		matches, err = collect(ctx, db, columns, query+"ORDER BY seq DESC LIMIT 1 OFFSET ?", back)
	}
	switch {
	case err != nil:
		return 0, err
	case len(matches) == 0 || ref == "":
		return 0, fmt.Errorf("%s %q: %w", noun, ref, ErrNotFound)
	case len(matches) > 1 && !exact:
		return 0, fmt.Errorf("%s %q is %w: both %q and %q start with it; give more of the id",
			noun, ref, ErrAmbiguous, matches[0].id, matches[1].id)
	}
	return matches[0].seq, nil
}

// Get returns the run that ref names: an id, a unique prefix of one, or [Last].
func (s *Store) Get(ctx context.Context, ref string) (*scoring.Document, error) {
	seq, err := resolve(ctx, s.reader, "run", ref)
	if err != nil {
		return nil, s.explain(err)
	}
	docs, err := s.load(ctx, []int64{seq})
	return only(docs, s.explain(err), "run", ref)
}

// Summary returns the list entry of the run that ref names.
func (s *Store) Summary(ctx context.Context, ref string) (Summary, error) {
	seq, err := resolve(ctx, s.reader, "run", ref)
	if err != nil {
		return Summary{}, s.explain(err)
	}
	found, err := collect(ctx, s.reader, (*Summary).columns, selectSummaries+"WHERE seq = ?", seq)
	return only(found, s.explain(err), "run", ref)
}

// only picks the single result of a look-up.
func only[T any](found []T, err error, noun, ref string) (none T, _ error) {
	if err != nil || len(found) == 0 {
		return none, cmp.Or(err, fmt.Errorf("%s %q: %w", noun, ref, ErrNotFound))
	}
	return found[0], nil
}

// loadChunk is how many documents are in memory at once while iterating.
const loadChunk = 16

// Documents yields the whole runs that match, oldest first, and stops after an
// error. It holds no lock between runs, so the caller may save as it goes.
func (s *Store) Documents(ctx context.Context, filter Filter) iter.Seq2[*scoring.Document, error] {
	return func(yield func(*scoring.Document, error) bool) {
		newest, args := filter.newest(cmp.Or(filter.Limit, -1))
		seqs, err := collect(ctx, s.reader, itself[int64], newest, args...)
		slices.Reverse(seqs)
		for chunk := range slices.Chunk(seqs, loadChunk) {
			var docs []*scoring.Document
			if docs, err = s.load(ctx, chunk); err != nil {
				break
			}
			for _, doc := range docs {
				if !yield(doc, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(nil, s.explain(err))
		}
	}
}

// load reads those of the runs that have not been pruned meanwhile.
func (s *Store) load(ctx context.Context, seqs []int64) ([]*scoring.Document, error) {
	tx, err := s.reader.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // It only reads.
	rows, err := collect(ctx, tx, (*packed).columns,
		"SELECT "+packedColumns+" FROM documents d WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq", asJSON{seqs})
	if err != nil {
		return nil, err
	}
	u := unpacker{tx: tx, texts: map[int64]string{}}
	docs := make([]*scoring.Document, len(rows))
	for i := range rows {
		if docs[i], err = u.unpack(ctx, &rows[i]); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

// EarlierScorecard is a scorecard that a later one replaced.
type EarlierScorecard struct {
	Replaced  time.Time         `json:"replaced"`
	Scorecard scoring.Scorecard `json:"scorecard"`
}

// History lists the scorecards that a run had before its current one, oldest first.
func (s *Store) History(ctx context.Context, ref string) ([]EarlierScorecard, error) {
	seq, err := resolve(ctx, s.reader, "run", ref)
	if err != nil {
		return nil, s.explain(err)
	}
	history, err := collect(ctx, s.reader,
		func(e *EarlierScorecard) []any { return []any{asMillis{&e.Replaced}, asJSON{&e.Scorecard}} },
		"SELECT replaced_ms, scorecard FROM earlier_scorecards WHERE seq = ? ORDER BY id", seq)
	return history, s.explain(err)
}

// SetPinned pins or unpins the run that ref names, and returns its id. Retention spares pinned runs.
func (s *Store) SetPinned(ctx context.Context, ref string, pinned bool) (id string, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		seq, err := resolve(ctx, tx, "run", ref)
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, "UPDATE runs SET pinned = ? WHERE seq = ? RETURNING id", pinned, seq).Scan(&id)
	})
	return id, err
}
