package store

import (
	"context"
	"database/sql"
	"time"
)

// maxCached bounds the judge's cache. The oldest answers go first.
const maxCached = 100_000

// KeepRules stores, beside a run, a text that says what it was scored by. Equal texts are stored once.
func (s *Store) KeepRules(ctx context.Context, run, rules string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		seq, err := resolve(ctx, tx, "run", run)
		if err != nil {
			return err
		}
		b := batch{tx: tx, insert: s.insert.in(ctx, tx)}
		text, err := b.share(ctx, rules)
		if err == nil {
			_, err = tx.ExecContext(ctx, "REPLACE INTO run_rules (seq, text) VALUES (?, ?)", seq, text)
		}
		return err
	})
}

// KeptRules returns what [Store.KeepRules] stored for the run with this whole id.
func (s *Store) KeptRules(ctx context.Context, run string) (string, error) {
	found, err := collect(ctx, s.reader, itself[string],
		"SELECT body FROM runs r JOIN run_rules USING (seq) JOIN texts t ON t.id = text WHERE r.id = ?", run)
	return only(found, s.explain(err), "the rules of run", run)
}

// Cache keeps a model's answer under a key.
func (s *Store) Cache(ctx context.Context, key string, answer any) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `REPLACE INTO judge_cache (key, saved_ms, answer) VALUES (?1, ?2, ?3);
			DELETE FROM judge_cache WHERE id <= (SELECT max(id) FROM judge_cache) - ?4`, key, time.Now().UnixMilli(), asJSON{answer}, maxCached)
		return err
	})
}

// Cached reads what [Store.Cache] kept into answer, and reports whether there was any.
func (s *Store) Cached(ctx context.Context, key string, answer any) (bool, error) {
	found, err := collect(ctx, s.reader, func(*struct{}) []any { return []any{asJSON{answer}} },
		"SELECT answer FROM judge_cache WHERE key = ?", key)
	return len(found) > 0, s.explain(err)
}

// Spending is what judging has used.
type Spending struct {
	Tokens int64
	USD    float64
}

// Spend adds to what was spent on the UTC day of at, by any process, and returns that day's total.
func (s *Store) Spend(ctx context.Context, at time.Time, more Spending) (total Spending, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `INSERT INTO judge_spending (day, tokens, usd) VALUES (?1, ?2, ?3)
			ON CONFLICT (day) DO UPDATE SET tokens = tokens + ?2, usd = usd + ?3 RETURNING tokens, usd`,
			at.UTC().Format(time.DateOnly), more.Tokens, more.USD).Scan(&total.Tokens, &total.USD)
	})
	return total, err
}
