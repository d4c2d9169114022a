package redact

import (
	"encoding/base64"
	"slices"
	"strings"
)

// shape is a kind of secret that starts with a literal of at least three bytes.
type shape struct {
	prefix string
	// match looks at the prefix's place in s. It returns the secret, which is
	// empty if there is none, and whose end is where the search goes on.
	match func(s string, start, afterPrefix int) span
}

// keyPrefixes lists well-known keys by the least number of characters after their prefix.
var keyPrefixes = map[int]string{
	10: "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-",
	16: "sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ glpat- gldt- glrt- tvly- GOCSPX- lsv2_ pcsk_ sb_secret_",
	20: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ gsk_ xai- pplx- nvapi- csk- ya29. dckr_pat_ glsa_ glc_ hvs. lin_api_ sntrys_ sntryu_",
	30: "AIza hf_ r8_ npm_ dop_v1_ shpat_ shpss_ ntn_ sbp_ dapi fc- sk_ jina_ e2b_ AQ.",
	50: "SG. pypi- ABSK bedrock-api-key- ATATT 1//0 IQoJb3Jp FwoGZXIv AGE-SECRET-KEY-",
}

// commonPrefixes also start names and ids, so all of the length must be one generated word.
var commonPrefixes = []string{"hf_", "r8_", "npm_", "dapi", "fc-", "sk_", "xai-", "jina_", "e2b_"}

func allShapes() []shape {
	shapes := []shape{
		{"AKIA", awsKeyID}, {"ASIA", awsKeyID},
		{"eyJ", jwt},
		{"-----BEGIN ", privateKey},
		{"Bearer ", bearer}, {"bearer ", bearer}, {"BEARER ", bearer}, {"Bearer%20", bearer},
		{"Basic ", basic},
		{"hooks.slack.com/services/", webhook}, {"/api/webhooks/", webhook}, {"api.telegram.org/bot", webhook},
		{"--password ", flag}, {"--token ", flag}, {"--api-key ", flag}, {"--secret ", flag}, {"--client-secret ", flag},
	}
	for least, prefixes := range keyPrefixes {
		for prefix := range strings.FieldsSeq(prefixes) {
			shapes = append(shapes, shape{prefix, prefixedKey(least)})
		}
	}
	return shapes
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }

// runEnd returns where the word characters, and those in extra, end.
func runEnd(s string, at int, extra string) int {
	for at < len(s) && (isWord(s[at]) || strings.IndexByte(extra, s[at]) >= 0) {
		at++
	}
	return at
}

// tokenEnd is runEnd without the full stop that ends a sentence.
func tokenEnd(s string, at int, extra string) int {
	return at + len(strings.TrimRight(s[at:runEnd(s, at, extra)], "."))
}

// startsWord also accepts a place after an escape such as \n, \u0020 or %20.
func startsWord(s string, at int) bool {
	return at == 0 || !isLetter(s[at-1]) && !isDigit(s[at-1]) ||
		at >= 2 && s[at-2] == '\\' || at >= 3 && s[at-3] == '%' || at >= 6 && s[at-6:at-4] == `\u`
}

// generated tells a random string from words and numbers: somewhere between its
// separators, it changes between digits, capitals and small letters again and again.
func generated(s string) bool {
	changes, last := 0, 0
	for i := range len(s) {
		kind := 0
		switch c := s[i]; {
		case isDigit(c):
			kind = 1
		case isLetter(c):
			kind = 2 + int(c&0x20)
		}
		if last != 0 && kind != 0 && kind != last {
			changes++
		}
		last = kind
	}
	return changes >= 3
}

// longestWord returns the length of the longest run of letters and digits.
func longestWord(s string) (longest int) {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r > 'z' || !isLetter(byte(r)) && !isDigit(byte(r)) }) {
		longest = max(longest, len(word))
	}
	return longest
}

// verdict returns the span if ok. Otherwise it skips a long candidate, so that no text is read again and again.
func verdict(start, end int, ok bool) span {
	const worthSkipping = 256
	switch {
	case ok:
		return span{start, end}
	case end-start > worthSkipping:
		return span{end, end}
	}
	return span{}
}

func prefixedKey(least int) func(string, int, int) span {
	return func(s string, start, body int) span {
		extra := ""
		if prefix := s[start:body]; strings.HasSuffix(prefix, ".") {
			extra = "."
		} else if least >= 50 {
			extra = "+/="
		}
		end := tokenEnd(s, body, extra)
		rest := s[body:end]
		if slices.Contains(commonPrefixes, s[start:body]) {
			return verdict(start, end, longestWord(rest) >= least && generated(rest))
		}
		return verdict(start, end, len(rest) >= least && (generated(rest) || longestWord(rest) >= min(least, 16)))
	}
}

func awsKeyID(s string, start, body int) span {
	end := runEnd(s, body, "")
	rest := s[body:end]
	return verdict(start, end, len(rest) == 16 && rest == strings.ToUpper(rest) && longestWord(rest) == 16)
}

// jwt needs the dots, since page cursors are often base64 of JSON too.
func jwt(s string, start, body int) span {
	end := tokenEnd(s, body, ".")
	return verdict(start, end, end-start >= 30 && strings.Count(s[start:end], ".") >= 2)
}

func privateKey(s string, start, body int) span {
	const longestLabel = 48
	label, _, closed := strings.Cut(s[body:min(body+longestLabel, len(s))], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	inside := body + len(label) + len("-----")
	// Without its footer, the key was cut short and goes on as far as its alphabet does.
	end := inside
	for end < len(s) && s[end] != '"' && s[end] != '\'' && !strings.HasPrefix(s[end:], "-----") {
		end++
	}
	if footer := "-----END " + label + "-----"; strings.HasPrefix(s[end:], footer) {
		return span{start, end + len(footer)}
	}
	end = inside + len(strings.TrimRight(s[inside:runEnd(s[:end], inside, "+/=\r\n\\ :,")], "\\\r\n "))
	return verdict(start, end, longestWord(s[inside:end]) >= 16)
}

const tokenPunctuation = ".~+/=%|"

func bearer(s string, _, body int) span {
	end := tokenEnd(s, body, tokenPunctuation)
	token := s[body:end]
	return verdict(body, end, len(token) >= 12 && !strings.Contains(strings.TrimRight(token, "="), "=") &&
		(generated(token) || strings.ContainsAny(token, "0123456789") || longestWord(token) >= 20))
}

func basic(s string, _, body int) span {
	end := runEnd(s, body, "+/=")
	_, _, ok := decodeBasic(s[body:end])
	return verdict(body, end, ok)
}

func decodeBasic(encoded string) (user, secret string, ok bool) {
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || strings.ContainsFunc(string(decoded), func(r rune) bool { return r < ' ' || r == '\ufffd' }) {
		return "", "", false
	}
	user, secret, ok = strings.Cut(string(decoded), ":")
	return user, secret, ok && len(decoded) > 3
}

func webhook(s string, _, body int) span {
	end := runEnd(s, body, ":/")
	if strings.HasSuffix(s[:body], "/bot") {
		end = runEnd(s, body, ":")
	}
	return verdict(body, end, end-body >= 30 && longestWord(s[body:end]) >= 12)
}

func flag(s string, _, body int) span {
	found, quoted := valueAt(s, body, false)
	text := s[found.start:found.end]
	return verdict(found.start, found.end, !placeholder(text) && text[0] != '-' && (quoted || unlikeProse(text)))
}
