package terminal

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
)

// Unknown stands for a figure that could not be measured.
const Unknown = "–"

// Score writes a score with at most one decimal.
func Score(score *float64) string {
	if score == nil {
		return Unknown
	}
	return strconv.FormatFloat(math.Round(*score*10)/10, 'f', -1, 64)
}

// Dollars writes a cost with enough decimals to show a single cheap call.
func Dollars(usd *float64) string {
	switch {
	case usd == nil:
		return Unknown
	case *usd < 1:
		return fmt.Sprintf("$%.4f", *usd)
	default:
		return fmt.Sprintf("$%.2f", *usd)
	}
}

// Count writes a count with thousands separators.
func Count(n *int64) string {
	if n == nil {
		return Unknown
	}
	return humanize.Comma(*n)
}

// Plural writes a number with its noun.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// elapsed is empty if either time is unknown.
func elapsed(start, end time.Time) string {
	switch d := end.Sub(start); {
	case start.IsZero() || end.IsZero():
		return ""
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	default:
		return d.Round(100 * time.Millisecond).String()
	}
}
