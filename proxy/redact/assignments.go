package redact

import "strings"

// findAssignments adds the values that follow a secret's name and a colon or an
// equals sign: in JSON, YAML, code, headers, environments, forms and URLs.
func findAssignments(s string, found []span) []span {
	for _, sign := range [...]byte{':', '='} {
		for at := 0; at < len(s); {
			i := strings.IndexByte(s[at:], sign)
			if i < 0 {
				break
			}
			secret := assignedAt(s, at+i)
			if secret.start < secret.end {
				found = append(found, secret)
			}
			at = max(at+i+1, secret.end)
		}
	}
	return found
}

func assignedAt(s string, sign int) span {
	if strings.HasPrefix(s[sign:], "://") {
		return userinfo(s, sign+len("://"))
	}
	name, before := nameBefore(s, sign)
	c := classify(name)
	inQuery := s[sign] == '=' && (before == '?' || before == '&')
	if inQuery && c == ordinary && (name == "key" || name == "sig" || name == "code" || strings.EqualFold(name, "signature")) {
		c = likely
	}
	if c == ordinary || strings.HasPrefix(s[sign:], "==") || strings.HasPrefix(s[sign:], "::") {
		return span{}
	}
	at := valueStart(s, sign)
	found, quoted := valueAt(s, at, inQuery || c != password)
	if !quoted {
		found.end = bareEnd(s, found, c)
	}
	text := s[found.start:found.end]
	start, ok := c.secretIn(text)
	// In a prompt such as input("Password: "), the quote closes a string and opens none.
	if quoted && (!ok || isWord(s[sign-1]) && strings.IndexByte("), ", text[0]) >= 0) {
		return span{}
	}
	if ok && !quoted && c != cookie {
		// Without spaces, NAME=value and --name=value are settings. Anything else may be prose or code.
		setting := s[sign] == '=' && at == sign+1 && (inQuery || before == ';' || name[0] == '-' || name == strings.ToUpper(name))
		ok = setting || bareSecret(s, span{found.start + start, found.end}, s[sign] == ':' || at == sign+1 && !strings.EqualFold(text, name))
	}
	return verdict(found.start+start, found.end, ok)
}

var closesName = [256]bool{'"': true, '\'': true, '`': true, '\\': true, ' ': true, ']': true, '*': true}

// nameBefore returns the name in front of a sign, and the byte in front of that.
func nameBefore(s string, sign int) (name string, before byte) {
	const longestGap, longestName = 8, 64
	end := sign
	for end > 0 && sign-end < longestGap && closesName[s[end-1]] {
		end--
	}
	if s[sign] == ':' && !mayEndName(s[:end]) {
		return "", 0
	}
	start := end
	for start > 0 && end-start < longestName && isWord(s[start-1]) {
		start--
	}
	// "API key: …" is one name.
	if end-start == len("key") && start >= 4 && strings.EqualFold(s[start-4:end], "api key") {
		start -= 4
	}
	if start > 0 {
		before = s[start-1]
	}
	return s[start:end], before
}

func valueStart(s string, sign int) int {
	at := sign + 1
	if strings.HasPrefix(s[sign:], "=>") || strings.HasPrefix(s[sign:], ":=") {
		at++
	} else if strings.HasPrefix(s[at:], "** ") {
		at += len("**")
	}
	for at < len(s) && (s[at] == ' ' || s[at] == '\t') {
		at++
	}
	if strings.HasPrefix(s[at:], `["`) || strings.HasPrefix(s[at:], `['`) {
		at++
	}
	return at
}

// valueAt finds the value that starts at an offset: what its quotes hold, or else one word.
func valueAt(s string, at int, endsAtAmpersand bool) (found span, quoted bool) {
	// In JSON that is quoted in other text, each quote has its backslashes.
	open := at
	for open < len(s) && open-at < 7 && s[open] == '\\' {
		open++
	}
	if open == len(s) || strings.IndexByte("\"'`", s[open]) < 0 {
		end, stops := at, "\"'`\\,;<&"
		if !endsAtAmpersand {
			stops = strings.TrimSuffix(stops, "&")
		}
		for end < len(s) && s[end] > ' ' && strings.IndexByte(stops, s[end]) < 0 && (s[end] < 0x80 || s[at] >= 0x80) {
			end++
		}
		return span{at, end}, false
	}
	quote, end := s[at:open+1], open+1
	for end < len(s) && s[end] != '\n' && !strings.HasPrefix(s[end:], quote) {
		if s[end] == '\\' {
			end++
		}
		end++
	}
	return span{open + 1, min(end, len(s))}, true
}

// bareEnd fits the end of a value without quotes to where it stands.
func bareEnd(s string, word span, c class) int {
	text := s[word.start:word.end]
	switch scheme := afterScheme(s[word.start:]); {
	case c == cookie:
		if i := strings.IndexAny(s[word.start:], "\r\n\"'\\"); i >= 0 {
			return word.start + i
		}
		return len(s)
	case scheme > 0:
		return tokenEnd(s, word.start+scheme, tokenPunctuation)
	}
	if !strings.ContainsAny(text, "([{") {
		text = strings.TrimRight(text, ")]}.:")
	}
	return word.start + len(text)
}

// bareSecret judges a value without quotes, which may be the next word of a sentence or an expression.
func bareSecret(s string, word span, mayBePlain bool) bool {
	const shortest = 6
	text := s[word.start:word.end]
	if len(text) < shortest || text[0] >= 0x80 || strings.ContainsAny(text, "([{") {
		return false
	}
	if unlikeProse(text) {
		return true
	}
	// A plain word counts only if it is all that the line has left, as in YAML or a quoted header.
	endsLine := word.end == len(s) || strings.IndexByte("\r\n\"'", s[word.end]) >= 0
	return mayBePlain && endsLine && !strings.ContainsAny(text, "._")
}

func unlikeProse(word string) bool { return strings.ContainsAny(word, "0123456789!@#$%^+") }

// userinfo finds the password in a URL's authority, or a token that stands there alone.
func userinfo(s string, authority int) span {
	end := authority
	for end < len(s) && s[end] > ' ' && strings.IndexByte("/\"'\\<>,", s[end]) < 0 {
		end++
	}
	at := strings.LastIndexByte(s[authority:end], '@')
	if at < 0 {
		return span{}
	}
	user, secret, hasPassword := strings.Cut(s[authority:authority+at], ":")
	if strings.ContainsAny(user, "?#[") {
		return span{}
	}
	if hasPassword && !placeholder(secret) {
		return span{authority + len(user) + 1, authority + at}
	}
	_, ok := likely.secretIn(user)
	return verdict(authority, authority+len(user), ok)
}
