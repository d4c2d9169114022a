package stats

import (
	"math"
	"slices"
)

// Pair is one task's runs on either side of a comparison. Neither side may be empty.
type Pair struct{ A, B Sums }

// Difference says how far B lies from A.
type Difference struct {
	A      float64 `json:"a"`
	B      float64 `json:"b"`
	Change float64 `json:"change"`
	// Low and High bound the change with 95% confidence.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// P is the two-sided chance of so large a change between equal agents.
	P float64 `json:"p"`
}

// AcrossTasks tests the tasks' mean differences by flipping their signs. A task
// is one observation however many trials it has. It needs two pairs.
func AcrossTasks(pairs []Pair) Difference {
	var d Difference
	var spread Sums
	var moved []float64
	for _, pair := range pairs {
		a, b := pair.A.Mean(), pair.B.Mean()
		d.A, d.B = d.A+a, d.B+b
		spread.Add(b-a, 1)
		if math.Abs(b-a) > rounding {
			moved = append(moved, b-a)
		}
	}
	d.A, d.B, d.Change, d.P = d.A/spread.N, d.B/spread.N, spread.Mean(), signFlip(moved)
	margin := t95(spread.N-1) * math.Sqrt(spread.variance())
	d.Low, d.High = d.Change-margin, d.Change+margin
	return d
}

// rounding is below any real difference and above the error of summing floats.
const rounding = 1e-9

// signFlip is the chance that random signs give a sum as far from zero.
func signFlip(differences []float64) float64 {
	// The grid holds the fractions of up to six trials exactly.
	const mostExact, grid = 200, 120
	if len(differences) == 0 {
		return 1
	}
	if len(differences) > mostExact {
		var all Sums
		for _, d := range differences {
			all.Add(d, 1)
		}
		return normalTails(all.Sum / math.Sqrt(all.sumSum))
	}
	unit := max(slices.Max(differences), -slices.Min(differences)) / grid
	// chance[n] is that of the positive differences summing to n units.
	chance := make([]float64, grid*len(differences)+1)
	chance[0] = 1
	var total, positive int
	for _, d := range differences {
		size := int(math.Round(math.Abs(d) / unit))
		if d > 0 {
			positive += size
		}
		for n := total; n >= 0 && size > 0; n-- {
			chance[n] /= 2
			chance[n+size] += chance[n]
		}
		total += size
	}
	var tail float64
	for _, c := range chance[:min(positive, total-positive)+1] {
		tail += c
	}
	return min(2*tail, 1)
}

// WithinTasks tests whether runs could have been dealt to the two sides at
// random within each task: the Cochran-Mantel-Haenszel test, and its like for
// scores. A run is one observation. Step is the least by which a value can
// differ, for the continuity correction: 1 for a rate and 0 for a score.
func WithinTasks(pairs []Pair, step float64) Difference {
	var d Difference
	var weights, variance float64
	for _, pair := range pairs {
		both := pair.A
		both.Merge(pair.B)
		weight := pair.A.N * pair.B.N / both.N
		d.A, d.B = d.A+weight*pair.A.Mean(), d.B+weight*pair.B.Mean()
		weights, variance = weights+weight, variance+weight*both.squares()/(both.N-1)
	}
	d.A, d.B, d.P = d.A/weights, d.B/weights, 1
	d.Change = d.B - d.A
	correction, deviation := step/2/weights, math.Sqrt(variance)/weights
	if excess := math.Abs(d.Change) - correction; excess > rounding && deviation > 0 {
		d.P = normalTails(excess / deviation)
	}
	margin := z95*deviation + correction
	d.Low, d.High = d.Change-margin, d.Change+margin
	return d
}

func normalTails(z float64) float64 { return math.Erfc(math.Abs(z) / math.Sqrt2) }
