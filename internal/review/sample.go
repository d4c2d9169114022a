package review

import (
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/store"
)

// Sample queues up to n yes-or-no verdicts that nobody has reviewed, drawn at
// random: half that gave full marks and half that gave none, as far as there are both.
func Sample(ctx context.Context, db *store.Store, atHand *processor.Rules, runs iter.Seq2[*scoring.Document, error], n int) error {
	type pick struct{ run, key string }
	pools := map[string][]pick{}
	for doc, err := range runs {
		if err != nil {
			return err
		}
		for _, o := range doc.Scorecard.Opinions {
			if o.Ruling == nil {
				pools[o.Choice] = append(pools[o.Choice], pick{doc.ID, o.ID})
			}
		}
	}
	draw := func(pool []pick, n int) []pick {
		rand.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		return pool[:min(n, len(pool))]
	}
	full, zero := pools[expect.Yes], pools[expect.No]
	zero = draw(zero, max(n/2, n-len(full)))
	for _, p := range slices.Concat(draw(full, n-len(zero)), zero) {
		doc, err := db.Get(ctx, p.run)
		if err != nil {
			return err
		}
		rules, err := RulesOf(ctx, db, atHand, doc)
		rules.Score(doc.Run, doc.Scorecard.Opinions, func(q scoring.Question, o *scoring.Opinion) {
			if o.ID == p.key && err == nil {
				err = errors.Join(keepRules(ctx, db, doc.ID, rules), db.Enqueue(ctx, Item(q, o, store.ReviewSample)))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
