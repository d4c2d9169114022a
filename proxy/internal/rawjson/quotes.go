package rawjson

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Each of these repeats one byte through a word, for testing eight bytes at once.
const (
	ones        = 0x0101010101010101
	highBits    = ones * 0x80
	lowBits     = ones * 0x7f
	quotes      = ones * '"'
	backslashes = ones * '\\'
)

// matches sets the high bit of each byte of data[:8] that equals pattern's.
func matches(data []byte, pattern uint64) uint64 {
	x := binary.LittleEndian.Uint64(data) ^ pattern
	return ^(x&lowBits + lowBits | x) & highBits
}

// stringEnd returns the offset after the string whose opening quote is at start.
func stringEnd(data []byte, start int) (end int, closed bool) {
	at := start + 1
	// Keys and short values end before IndexByte would have got going.
	if at+16 <= len(data) {
		found := matches(data[at:at+8], quotes)
		if found == 0 {
			found, at = matches(data[at+8:at+16], quotes), at+8
		}
		if at += bits.TrailingZeros64(found) / 8; found != 0 && data[at-1] != '\\' {
			return at + 1, true
		}
	}
	for {
		i := bytes.IndexByte(data[at:], '"')
		if i < 0 {
			return len(data), false
		}
		at += i
		escapes := 0
		for data[at-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at + 1, true
		}
		at = skipEscapedQuotes(data, at+1)
	}
}

// skipEscapedQuotes crosses JSON inside a string, where IndexByte would stop
// every few bytes. It halts at a quote that may end the string, and where quotes thin out.
func skipEscapedQuotes(data []byte, at int) int {
	const patience = 64
	for lastQuote := at; at+8 <= len(data) && at-lastQuote < patience; at += 8 {
		window := data[at-2 : at+8]
		found := matches(window[2:], quotes)
		if open := found & (^matches(window[1:], backslashes) | matches(window, backslashes)); open != 0 {
			return at + bits.TrailingZeros64(open)/8
		}
		if found != 0 {
			lastQuote = at
		}
	}
	return at
}
