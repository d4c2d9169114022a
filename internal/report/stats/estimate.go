// Package stats estimates rates and means from runs that cluster by task, and
// tests whether two sets of runs differ.
package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959963984540054

// t95 is Student's quantile of a two-sided 95% interval.
func t95(freedom float64) float64 {
	if freedom > 1000 {
		return z95
	}
	x := mathext.InvRegIncBeta(freedom/2, 0.5, 0.05)
	return math.Sqrt(freedom * (1 - x) / x)
}

// Sums accumulates the ratio Sum/N over independent units, in constant space.
// A unit adds a value and a weight: a score and 1, or recoveries and episodes.
type Sums struct {
	Sum, N float64

	units, sumSum, sumN, nN float64
}

// Add counts one unit. One of no weight says nothing.
func (s *Sums) Add(sum, n float64) {
	if n > 0 {
		s.Merge(Sums{sum, n, 1, sum * sum, sum * n, n * n})
	}
}

// Merge counts each of another's units.
func (s *Sums) Merge(o Sums) {
	*s = Sums{s.Sum + o.Sum, s.N + o.N, s.units + o.units, s.sumSum + o.sumSum, s.sumN + o.sumN, s.nN + o.nN}
}

// With gives the sums after n further units of one value and weight 1.
func (s Sums) With(value, n float64) Sums {
	s.Merge(Sums{value * n, n, n, value * value * n, value * n, n})
	return s
}

// Mean is the ratio. It needs a unit.
func (s Sums) Mean() float64 { return s.Sum / s.N }

// squares is the sum of the units' squared residuals.
func (s Sums) squares() float64 {
	mean := s.Mean()
	return max(s.sumSum-2*mean*s.sumN+mean*mean*s.nN, 0)
}

// variance is that of the mean. It needs two units.
func (s Sums) variance() float64 {
	return s.squares() / (s.N * s.N) * s.units / (s.units - 1)
}

// Estimate is a figure with its 95% confidence interval. Nil is unknown.
type Estimate struct {
	Value *float64 `json:"value"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
	// N counts the runs or episodes that the value rests on.
	N int `json:"n"`
}

// Average gives the mean with Student's interval, kept between 0 and most.
func (s Sums) Average(most float64) Estimate {
	if s.units == 0 {
		return Estimate{}
	}
	mean := s.Mean()
	e := Estimate{Value: &mean, N: int(s.N)}
	if s.units > 1 {
		margin := t95(s.units-1) * math.Sqrt(s.variance())
		e.Low, e.High = new(max(mean-margin, 0)), new(min(mean+margin, most))
	}
	return e
}

// Rate gives a proportion with Wilson's interval at the effective sample size,
// so that ten trials of one task do not count as ten tasks. The size is shrunk
// as Korn and Graubard propose, since few units say little of their own spread.
func (s Sums) Rate() Estimate {
	if s.units == 0 {
		return Estimate{}
	}
	p, size := s.Mean(), s.units
	if p > 0 && p < 1 && s.units > 1 {
		size = max(min(p*(1-p)/s.variance(), s.N)*math.Pow(t95(max(s.N-1, 1))/t95(s.units-1), 2), s.units)
	}
	shrink := z95 * z95 / size
	centre := (p + shrink/2) / (1 + shrink)
	margin := math.Sqrt(shrink*p*(1-p)+shrink*shrink/4) / (1 + shrink)
	return Estimate{Value: &p, Low: new(min(max(centre-margin, 0), p)), High: new(max(min(centre+margin, 1), p)), N: int(s.N)}
}

// AllOf is the chance that k trials drawn without replacement from n are all
// among the c that count. It estimates pass^k without bias, and 1 - AllOf(n, n-c, k) pass@k.
func AllOf(n, c, k int) float64 {
	chance := 1.0
	for i := range k {
		chance *= float64(max(c-i, 0)) / float64(n-i)
	}
	return chance
}
