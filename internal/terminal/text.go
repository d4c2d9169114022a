// Package terminal writes runs and tables for people to read, and keeps what
// agents wrote from acting on the terminal.
package terminal

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Safe makes text one line with no control characters.
func Safe(text string) string {
	return strings.Join(strings.Fields(SafeLines(text)), " ")
}

// SafeLines replaces control characters, but keeps line breaks and tabs.
func SafeLines(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		default:
			return r
		}
	}, text)
}

// Clip makes text one safe line of at most width columns.
func Clip(text string, width int) string {
	// Results can be megabytes long; only their start can matter.
	if limit := 16 * width; len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	text = Safe(text)
	if uniseg.StringWidth(text) <= width {
		return text
	}
	used, end := 0, 0
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		if used += clusters.Width(); used >= width {
			break
		}
		_, end = clusters.Positions()
	}
	return text[:end] + "…"
}

// ShellWord quotes a word of a command that is shown for pasting, if it needs quotes.
func ShellWord(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+=,") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
