//go:build e2e

package judge_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/scoring"
)

// Each entry is paired with an answer of every kind, in this order.
const (
	closeWording = iota
	otherWording
	nearMiss
	unrelated
	kinds
)

func readHalves(t *testing.T) (halves [2][]exchange) {
	text, err := os.ReadFile("testdata/pairs.tsv")
	require.NoError(t, err)
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#") {
			rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
		}
	}
	for i, row := range rows {
		require.Len(t, row, kinds)
		// The unrelated answer is that of the next entry in the same half.
		for _, answer := range append(row[1:], rows[(i+2)%len(rows)][1]) {
			halves[i%2] = append(halves[i%2], exchange{object{"must_contain": row[:1]}, answer})
		}
	}
	return halves
}

// counts holds how many answers of each kind were found to say their entry, and found not to.
type counts struct {
	yes, no [kinds]int
	entries int
}

// count takes a match to stand only if keep says so.
func count(cards []scoring.Scorecard, keep func(pair int) bool) counts {
	c := counts{entries: len(cards) / kinds}
	for i := range cards {
		if held := cards[i].Succeeded; held != nil && !*held {
			c.no[i%kinds]++
		} else if held != nil && keep(i) {
			c.yes[i%kinds]++
		}
	}
	return c
}

func (c counts) right() float64 { return float64(c.yes[closeWording] + c.yes[otherWording]) }
func (c counts) precision() float64 {
	return c.right() / (c.right() + float64(c.yes[nearMiss]+c.yes[unrelated]))
}
func (c counts) recall() float64 { return c.right() / float64(2*c.entries) }

func (c counts) String() string {
	return fmt.Sprintf("precision %.2f, recall %.2f; of %d by kind, matched %v, refused %v", c.precision(), c.recall(), c.entries, c.yes, c.no)
}

// choose goes in steps of 0.05. A wrong match is a wrong score, while a lost one is only undecided, so
// the threshold is the most precise that still finds half of the true pairs. No true pair is under the floor,
// and no false one reaches certain.
func choose(t *testing.T, cards []scoring.Scorecard) (threshold, certain, floor float64) {
	similarity := make([]float64, len(cards))
	floor = 1
	for i := range cards {
		if similarity[i] = 1; len(cards[i].Opinions) > 0 {
			verdict := cards[i].Opinions[0].Verdicts[0]
			_, err := fmt.Sscanf(verdict.Reasoning, "Similarity %f", &similarity[i])
			require.NoError(t, err, verdict.Error)
		}
		if i%kinds < nearMiss {
			floor = min(floor, math.Floor(similarity[i]*20)/20)
		}
	}
	best := 0.0
	for twentieths := 6; twentieths < 20; twentieths++ {
		candidate := float64(twentieths) / 20
		c := count(cards, func(pair int) bool { return similarity[pair] >= candidate })
		t.Logf("first half at %.2f: %v", candidate, c)
		if c.recall() >= 0.5 && c.precision() > best {
			threshold, best = candidate, c.precision()
		}
		if c.precision() < 1 {
			certain = candidate + 0.05
		}
	}
	return threshold, certain, floor
}

func TestSemanticMatching(t *testing.T) {
	t.Parallel()
	halves := readHalves(t)
	embedder := object{"url": serve(t, "embedder.gguf", "--embeddings", "--cache-ram", "0"), "model": "paraphrase-multilingual-MiniLM-L12-v2"}
	lenient := maps.Clone(embedder)
	lenient["threshold"], lenient["floor"] = 0.001, -1

	threshold, certain, floor := choose(t, score(t, object{"embedder": lenient}, halves[0]))
	assert.InDelta(t, judge.DefaultThreshold, threshold, 0.001)
	assert.InDelta(t, judge.DefaultCertain, certain, 0.001)
	assert.InDelta(t, judge.DefaultFloor, floor, 0.001)

	all := func(int) bool { return true }
	rules, both := count(score(t, object{}, halves[1]), all), count(score(t, object{"embedder": embedder}, halves[1]), all)
	t.Logf("second half, word rules:    %v", rules)
	t.Logf("second half, with embedder: %v", both)
	embedder["threshold"] = judge.DefaultCertain
	unasked := count(score(t, object{"embedder": embedder}, halves[1]), all)
	t.Logf("second half, when certain:  %v", unasked)
	assert.Greater(t, unasked.precision(), both.precision())
	assert.Greater(t, both.recall(), rules.recall())
	assert.GreaterOrEqual(t, both.precision(), 0.8)
}
