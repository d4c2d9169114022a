// Package redact takes secrets out of what wirescore records. It never touches traffic.
//
// A false hit changes scores, so it goes by firm signs only: a known key shape,
// a secret's name next to a fitting value, or a credential that a request was
// seen to carry.
package redact

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Config holds a user's additions to the built-in rules.
type Config struct {
	// Patterns are regular expressions (RE2). If one has a group named "secret",
	// only that is redacted, otherwise the whole match.
	Patterns []string `yaml:"patterns"`
	// Query names the query parameters to record besides the built-in ones.
	Query []string `yaml:"query"`
	// Key keys the tag that tells secrets apart. Without one, a random key is used.
	Key []byte `yaml:"-"`
}

// Redactor replaces secrets with markers. It is safe for concurrent use.
type Redactor struct {
	key      []byte
	patterns []*regexp.Regexp
	query    []string
	literals *literals
}

// New fails only on a pattern that cannot be used.
func New(config Config) (*Redactor, error) {
	r := &Redactor{key: config.Key, query: config.Query, literals: newLiterals()}
	if len(r.key) == 0 {
		r.key = []byte(rand.Text())
	}
	for i, source := range config.Patterns {
		pattern, err := regexp.Compile(source)
		if err != nil {
			return nil, fmt.Errorf("redaction pattern %d: %w; patterns use RE2 syntax", i+1, err)
		}
		if pattern.MatchString("") {
			return nil, fmt.Errorf("redaction pattern %d (%q) matches empty text; make it require a character, with + in place of *", i+1, source)
		}
		r.patterns = append(r.patterns, pattern)
	}
	return r, nil
}

// String returns s without secrets. Text that is valid JSON stays so.
func (r *Redactor) String(s string) string { return r.redact(s, 0) }

// shortestSecret is the least that a credential, or a name with its value, can measure.
const shortestSecret = 8

// span is where a secret stands in a text.
type span struct{ start, end int }

func (r *Redactor) find(s string) []span {
	var found []span
	if len(s) >= shortestSecret {
		found = findAssignments(s, r.literals.find(s))
	}
	for _, pattern := range r.patterns {
		group := max(pattern.SubexpIndex("secret"), 0)
		for _, match := range pattern.FindAllStringSubmatchIndex(s, -1) {
			if start, end := match[2*group], match[2*group+1]; start < end {
				found = append(found, span{start, end})
			}
		}
	}
	return found
}

// replace masks the spans. Those that overlap become one.
func (r *Redactor) replace(s string, found []span) string {
	if len(found) == 0 {
		return s
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(s))
	copied := 0
	for i := 0; i < len(found); {
		secret := found[i]
		for i++; i < len(found) && found[i].start < secret.end; i++ {
			secret.end = max(secret.end, found[i].end)
		}
		out.WriteString(s[copied:secret.start])
		out.WriteString(r.marker(s[secret.start:secret.end]))
		copied = secret.end
	}
	out.WriteString(s[copied:])
	return out.String()
}

const markerPrefix = "[REDACTED:"

// marker is the same for the same secret, so that a retry with another key is
// not taken for a repeat. Its tag avoids hex digits, which scoring masks as ids.
func (r *Redactor) marker(secret string) string {
	const letters, tagLength = "ghjkmnpqrstvwxyz", 8
	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte(secret))
	tag := mac.Sum(nil)[:tagLength]
	for i, b := range tag {
		tag[i] = letters[b%16]
	}
	return markerPrefix + string(tag) + "]"
}
