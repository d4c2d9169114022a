package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/wirescore/wirescore/scoring"
)

// Review is a question about a run that is put to a person.
type Review struct {
	ID int64 `json:"id"`
	// Run is the run's id. Key tells the run's questions apart.
	Run      string       `json:"run"`
	Key      string       `json:"key"`
	Question string       `json:"question"`
	Reason   ReviewReason `json:"reason"`
	// Choices are the question's possible answers.
	Choices []string `json:"choices,omitempty"`
	// Brief is all that the judge was shown.
	Brief    json.RawMessage `json:"brief,omitempty"`
	Verdicts []Verdict       `json:"verdicts"`
	Created  time.Time       `json:"created"`
	// Decision is nil while the item waits.
	Decision *Decision `json:"decision"`
}

// ReviewReason says why an item is in the queue.
type ReviewReason string

// The reasons for a review.
const (
	ReviewDisagreement ReviewReason = "disagreement"
	ReviewSample       ReviewReason = "sample"
	ReviewRequested    ReviewReason = "requested"
)

// Verdict is one judge's answer to a question. Held is nil if the judge gave no yes or no.
type Verdict struct {
	Judge     string        `json:"judge"`
	Held      *bool         `json:"held"`
	Choice    string        `json:"choice,omitempty"`
	Cause     scoring.Cause `json:"cause,omitempty"`
	Reasoning string        `json:"reasoning"`
}

// Decision is a person's answer. What it leaves unset stays as it was judged.
type Decision struct {
	Held *bool `json:"held,omitempty"`
	// Choice answers a question that is not one of yes or no.
	Choice string        `json:"choice,omitempty"`
	Cause  scoring.Cause `json:"cause,omitempty"`
	// Ambiguous means that the task itself is unclear.
	Ambiguous bool      `json:"ambiguous,omitempty"`
	Note      string    `json:"note,omitempty"`
	By        string    `json:"by,omitempty"`
	At        time.Time `json:"at,omitzero"`
}

// ReviewFilter selects review items. The zero value selects all.
type ReviewFilter struct {
	ID int64
	// Run is a whole id.
	Run              string
	Waiting, Decided bool
	// Corrected keeps the items whose decision names a cause.
	Corrected bool
	Limit     int
}

const selectReviews = `SELECT v.id, r.id, key, question, reason, choices, nullif(brief, ''), verdicts, created_ms, decision
	FROM reviews v JOIN runs r USING (seq)`

func (r *Review) columns() []any {
	return []any{&r.ID, &r.Run, &r.Key, &r.Question, &r.Reason, asJSON{&r.Choices}, (*[]byte)(&r.Brief), asJSON{&r.Verdicts}, asMillis{&r.Created}, asJSON{&r.Decision}}
}

// Enqueue adds items for stored runs, setting their ID and Created itself. An
// item with the run and key of an earlier one updates it, unless that is decided.
func (s *Store) Enqueue(ctx context.Context, items ...Review) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for i := range items {
			item := &items[i]
			seqs, err := collect(ctx, tx, itself[int64], "SELECT seq FROM runs WHERE id = ?", item.Run)
			seq, err := only(seqs, err, "run", item.Run)
			if err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `
				INSERT INTO reviews (seq, key, question, reason, verdicts, created_ms, choices, brief) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
				ON CONFLICT (seq, key) DO UPDATE SET question = ?3, reason = ?4, verdicts = ?5, choices = ?7, brief = ?8 WHERE decision IS NULL`,
				seq, item.Key, item.Question, item.Reason, asJSON{item.Verdicts}, time.Now().UnixMilli(),
				asJSON{item.Choices}, string(item.Brief)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Reviews lists the items that match: those that wait first, with disagreements
// leading and the oldest first, then the decided ones, the latest first.
func (s *Store) Reviews(ctx context.Context, filter ReviewFilter) ([]Review, error) {
	var c conditions
	c.add(filter.ID != 0, "v.id = ?", filter.ID)
	c.add(filter.Corrected, "decision ->> 'cause' IS NOT NULL")
	c.add(filter.Run != "", "r.id = ?", filter.Run)
	c.add(filter.Waiting, "decision IS NULL")
	c.add(filter.Decided, "decision IS NOT NULL")
	items, err := collect(ctx, s.reader, (*Review).columns, selectReviews+c.String()+
		" ORDER BY julianday(decision ->> 'at') DESC NULLS FIRST, reason != ?, v.id LIMIT ?",
		append(c.args, ReviewDisagreement, cmp.Or(filter.Limit, -1))...)
	return items, s.explain(err)
}

// Decide records a decision, in place of any earlier one, and returns the item.
// It does not change the run's scorecard.
func (s *Store) Decide(ctx context.Context, id int64, decision Decision) (item Review, err error) {
	if decision.Cause != "" && !slices.Contains(scoring.Causes, decision.Cause) {
		return item, fmt.Errorf("%w cause %q: use one of %v", ErrInvalid, decision.Cause, scoring.Causes)
	}
	if decision.At.IsZero() {
		decision.At = time.Now().UTC()
	}
	err = s.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "UPDATE reviews SET decision = ? WHERE id = ?", asJSON{decision}, id); err != nil {
			return err
		}
		found, err := collect(ctx, tx, (*Review).columns, selectReviews+" WHERE v.id = ?", id)
		item, err = only(found, err, "review", strconv.FormatInt(id, 10))
		return err
	})
	return item, err
}
