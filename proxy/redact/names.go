package redact

import (
	"slices"
	"strings"
	"sync"
)

// class says how firmly a name announces a secret.
type class int

const (
	ordinary class = iota
	// likely names also hold ids and words, so the value must look generated.
	likely
	// key names hold a secret whenever the value is one word.
	key
	// password names hold a secret whatever the value looks like.
	password
	cookie
)

// nameEndings are matched against a name in small letters without separators. The first match wins.
var nameEndings = []struct {
	class   class
	endings []string
}{
	{password, []string{"password", "passwd", "passphrase", "secret", "dbpass", "dbpwd", "mysqlpwd"}},
	{key, []string{
		"apikey", "secretkey", "accesskey", "privatekey", "subscriptionkey", "accountkey", "signingkey", "encryptionkey",
		"masterkey", "authkey", "apitoken", "accesstoken", "refreshtoken", "authtoken", "authorizationtoken", "bearertoken",
		"sessiontoken", "securitytoken", "privatetoken", "bottoken", "codeverifier", "clientassertion",
	}},
	{cookie, []string{"cookie"}},
	{likely, []string{"token", "authorization", "auth", "credential", "credentials", "amzsignature", "googsignature", "apikeys", "pwd"}},
}

// notCredentials are the words that make a token or a key a mere handle.
var notCredentials = []string{
	"page", "paging", "pagination", "next", "prev", "continu", "cursor", "sync", "delta", "skip", "scroll", "marker",
	"forward", "backward", "start", "resum", "progress", "cancel", "confirm", "idempoten", "request", "change", "lock",
	"task", "websocket", "partition", "cache", "routing", "sort", "primary", "foreign", "public", "object",
}

// lastLetters marks how a secret's name can end, which rules out most names at once.
var lastLetters = sync.OnceValue(func() *[1 << 15]bool {
	var table [1 << 15]bool
	for _, group := range nameEndings {
		for _, ending := range group.endings {
			table[lastThree(ending)] = true
		}
	}
	return &table
})

// lastThree packs five bits of each letter, which ignores case.
func lastThree(s string) int {
	s = s[len(s)-3:]
	return int(s[0]&31)<<10 | int(s[1]&31)<<5 | int(s[2]&31)
}

func mayEndName(s string) bool { return len(s) >= 3 && lastLetters()[lastThree(s)] }

func classify(name string) class {
	if !mayEndName(name) {
		return ordinary
	}
	var buffer [48]byte
	folded := buffer[:0]
	for i := max(0, len(name)-len(buffer)); i < len(name); i++ {
		if c := name[i]; isLetter(c) || isDigit(c) {
			folded = append(folded, c|0x20)
		}
	}
	for _, group := range nameEndings {
		for _, ending := range group.endings {
			if n := len(folded) - len(ending); n < 0 || folded[len(folded)-2] != ending[len(ending)-2] || string(folded[n:]) != ending {
				continue
			}
			if group.class == likely && (isHandle(string(folded)) || name == "PWD" || name == "OLDPWD") {
				return ordinary
			}
			return group.class
		}
	}
	if strings.HasSuffix(name, "_KEY") && !isHandle(string(folded)) {
		return likely
	}
	return ordinary
}

func isHandle(name string) bool {
	return slices.ContainsFunc(notCredentials, func(word string) bool { return strings.Contains(name, word) })
}

// secretIn reports whether a value under a name of this class is a secret, and where in it that starts.
func (c class) secretIn(text string) (start int, ok bool) {
	if start = afterScheme(text); start > 0 {
		c = key
	}
	text = text[start:]
	if placeholder(text) {
		return 0, false
	}
	spaced := strings.ContainsAny(text, " \n")
	switch c {
	case password:
		return start, !spaced || !isSentence(text)
	case key:
		return start, !spaced && len(text) >= 4 && text[0] < 0x80
	case cookie:
		return start, strings.Contains(text, "=")
	case likely:
		// A path, a URL or an address on a blockchain is not one.
		located := text[0] == '/' || strings.Contains(text, "://") || strings.HasPrefix(text, "0x")
		return start, !spaced && !located && len(text) >= 16 && (generated(text) || longestWord(text) >= 24)
	default:
		return 0, false
	}
}

// afterScheme returns where the credential starts in an Authorization value, or 0.
func afterScheme(text string) int {
	const longestScheme = len("Negotiate ")
	scheme, _, ok := strings.Cut(text[:min(len(text), longestScheme)], " ")
	if ok && slices.Contains([]string{"bearer", "basic", "token", "bot", "key", "apikey", "api-key", "negotiate", "oauth"}, strings.ToLower(scheme)) {
		return len(scheme) + 1
	}
	return 0
}

// placeholder recognises what stands where a secret would: a marker, a variable, a type or a status.
func placeholder(text string) bool {
	if strings.Trim(text, "*.xX•… ") == "" || strings.Contains(text, markerPrefix) {
		return true
	}
	for _, pair := range [...]string{"<>", "{}", "[]", "%%", "$}", "$)"} {
		if text[0] == pair[0] && text[len(text)-1] == pair[1] {
			return true
		}
	}
	if variable := text[1:]; text[0] == '$' && runEnd(variable, 0, "") == len(variable) && variable == strings.ToUpper(variable) {
		return true
	}
	const longestStandIn = 16
	return len(text) <= longestStandIn && slices.Contains(standIns, strings.ToLower(text))
}

var standIns = []string{
	"null", "none", "nil", "true", "false", "yes", "no", "0", "1", "undefined", "empty", "string", "str", "secretstr", "text",
	"required", "optional", "missing", "invalid", "incorrect", "expired", "revoked", "valid", "unknown", "unset", "set",
	"redacted", "hidden", "changed", "updated", "enabled", "disabled", "error", "failed", "denied", "ok", "n/a", "token", "password",
	"not-needed", "not_needed", "lm-studio", "placeholder", "anything", "unauthorized", "authentication",
}

// isSentence tells a message about a password, such as a validation error, from a passphrase.
func isSentence(text string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		switch strings.Trim(word, ".,:") {
		case "must", "is", "not", "required", "invalid", "should", "cannot", "can't", "too", "password", "secret", "incorrect":
			return true
		}
	}
	return false
}
