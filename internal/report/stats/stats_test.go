package stats

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRateMatchesPublishedWilsonIntervals(t *testing.T) {
	// Newcombe (1998), method 3.
	for _, c := range []struct{ yes, n, low, high float64 }{{81, 263, 0.2553, 0.3662}, {15, 148, 0.0624, 0.1605}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}} {
		e := Sums{}.With(1, c.yes).With(0, c.n-c.yes).Rate()
		assert.InDelta(t, c.low, *e.Low, 1e-4)
		assert.InDelta(t, c.high, *e.High, 1e-4)
	}
}

func TestAverageUsesStudentsInterval(t *testing.T) {
	var s Sums
	for _, score := range []float64{40, 50, 60} {
		s.Add(score, 1)
	}
	assert.InDelta(t, 50+4.3027*10/1.73205, *s.Average(100).High, 1e-3)
	assert.Nil(t, Sums{}.With(50, 1).Average(100).Low, "one run has no spread")
	assert.Nil(t, Sums{}.Average(100).Value)
}

func TestClusteredIntervalsCoverTheTrueRate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	covered := 0
	for range 2000 {
		var tasks Sums
		for range 20 {
			chance, yes := []float64{0.05, 0.95}[random.IntN(2)], 0.0
			for range 8 {
				if random.Float64() < chance {
					yes++
				}
			}
			tasks.Add(yes, 8)
		}
		if e := tasks.Rate(); *e.Low <= 0.5 && *e.High >= 0.5 {
			covered++
		}
	}
	assert.InDelta(t, 0.96, float64(covered)/2000, 0.02)
}

func TestSignFlipIsExact(t *testing.T) {
	assert.InDelta(t, 2.0/64, signFlip([]float64{1, 1, 1, 1, 1, 1}), 1e-12)
	assert.InDelta(t, 4.0/8, signFlip([]float64{-1, -2.0 / 3, 1.0 / 3}), 1e-12)
	assert.InDelta(t, 1, signFlip([]float64{1, -1}), 1e-12)
	assert.InDelta(t, 1, signFlip(nil), 1e-12)
}

func TestAllOfIsUnbiased(t *testing.T) {
	const p = 0.3
	chances := []float64{(1 - p) * (1 - p) * (1 - p), 3 * p * (1 - p) * (1 - p), 3 * p * p * (1 - p), p * p * p}
	var expected float64
	for yes, chance := range chances {
		expected += chance * AllOf(3, yes, 2)
	}
	assert.InDelta(t, p*p, expected, 1e-12)
}
