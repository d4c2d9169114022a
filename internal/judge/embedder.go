package judge

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/scoring/phrase"
	"github.com/wirescore/wirescore/scoring/task"
)

const (
	mostTexts = 256
	// batchSize is what the strictest of the common servers takes at once.
	batchSize = 10
	// longestText keeps within the 512 tokens of small models.
	longestText = 1000
)

// embedder matches a task's words with a run's by meaning.
type embedder struct {
	*line
	embed embed
}

// verdict is a match from the threshold up, and a miss below the floor. Between them it cannot tell.
// Only a certain match needs no judge: a near miss can be as similar as a rewording.
func (e *embedder) verdict(ctx context.Context, q scoring.Question) (v scoring.Verdict, certain bool) {
	texts, hit, miss := slices.Clone(q.Candidates), func(i int) string { return q.Choices[i] }, expect.None
	if q.Topic == expect.TopicSays {
		// A sentence that the guards set aside cannot match. It may still say the point
		// beside some other negation or number, so a miss needs it to be far off too.
		texts = append(texts, phrase.Read(task.Prose(q.Evidence)).Sentences()...)
		hit, miss = func(int) string { return expect.Yes }, expect.No
	} else {
		for i := range texts {
			texts[i] = strings.ReplaceAll(texts[i], "_", " ")
		}
	}
	v = scoring.Verdict{By: scoring.ByEmbedder, Model: e.model}
	scores, err := e.similarities(ctx, q.Point, texts)
	if err != nil {
		v.Error = e.model + ": " + e.describe(err)
		return v, false
	}
	limits, nearest := e.config.Embedder, highest(scores)
	if best := highest(scores[:min(len(scores), len(q.Candidates))]); best >= 0 && scores[best] >= limits.Threshold {
		v.Choice, nearest, certain = hit(best), best, scores[best] >= limits.Certain
	} else if len(scores) == len(texts) && (nearest < 0 || scores[nearest] < *limits.Floor) {
		v.Choice = miss
	}
	if nearest >= 0 {
		v.Reasoning = fmt.Sprintf("Similarity %.2f with %q.", scores[nearest], review.Shorten(texts[nearest], 200))
	}
	if nearest >= len(q.Candidates) {
		v.Reasoning += " That differs in a number, a direction or a negation."
	}
	return v, certain
}

// highest is the index of the first of the highest scores, or -1.
func highest(scores []float64) int {
	if len(scores) == 0 {
		return -1
	}
	return slices.Index(scores, slices.Max(scores))
}

// similarities gives the cosine of the point with each text. It stops short after mostTexts different ones.
func (e *embedder) similarities(ctx context.Context, point string, texts []string) (scores []float64, err error) {
	distinct, places, at := []string{review.Shorten(point, longestText)}, make([]int, 0, len(texts)), map[string]int{}
	for _, text := range texts {
		if at[text] == 0 {
			if len(at) == mostTexts {
				break
			}
			at[text], distinct = len(distinct), append(distinct, review.Shorten(strings.TrimSpace(text), longestText))
		}
		places = append(places, at[text])
	}
	var cosines []float64
	if err := e.cached(ctx, distinct, &cosines, func() (err error) {
		cosines, err = e.compareWithFirst(ctx, distinct)
		return err
	}); err != nil {
		return nil, err
	}
	for _, place := range places {
		scores = append(scores, cosines[place])
	}
	return scores, nil
}

func (e *embedder) compareWithFirst(ctx context.Context, texts []string) (cosines []float64, err error) {
	var first []float64
	for batch := range slices.Chunk(texts, batchSize) {
		err := e.call(ctx, len(strings.Join(batch, "")), 0, func(ctx context.Context) (usage, error) {
			vectors, used, err := e.embed(ctx, batch)
			for _, vector := range vectors {
				if first == nil {
					first = vector
				}
				similarity := cosine(first, vector)
				if math.IsNaN(similarity) {
					return used, fmt.Errorf("%w: a vector is empty, zero or of another size", errMalformed)
				}
				cosines = append(cosines, similarity)
			}
			return used, err
		})
		if err != nil {
			return nil, err
		}
	}
	return cosines, nil
}

// cosine is NaN for vectors that cannot be compared.
func cosine(a, b []float64) float64 {
	if len(a) != len(b) {
		return math.NaN()
	}
	var dot, aa, bb float64
	for i := range a {
		dot, aa, bb = dot+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]
	}
	return dot / math.Sqrt(aa*bb)
}
