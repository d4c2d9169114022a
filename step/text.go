package step

import (
	"slices"
	"strings"
	"unicode"
)

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isHex(c byte) bool    { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f' }

// isWordByte is asked of every byte of every result, so it has no branches.
func isWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isLetter(byte(c)) || isDigit(byte(c)) || c == '_'
	}
	return table
}()

func startsWithDigit(s string) bool { return s != "" && isDigit(s[0]) }

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func hasAnySuffix(s string, suffixes []string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}

// foldKey makes request_id, requestId and Request-ID one key.
func foldKey(key string) string {
	return string(appendFolded(make([]byte, 0, 32), key))
}

func appendFolded(dst []byte, key string) []byte {
	for i := range len(key) {
		switch c := key[i]; {
		case isLetter(c):
			dst = append(dst, c|0x20)
		case c != '_' && c != '-':
			dst = append(dst, c)
		}
	}
	return dst
}

// NameWords splits a tool's name, in any case style, into lower-case words.
func NameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
