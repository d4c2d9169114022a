package redact

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// QueryDigests stands in for the query parameters that [Redactor.URL] leaves
// out, so that two requests can be told apart. Credentials get no digest, since
// it is not keyed.
func (r *Redactor) QueryDigests(u *url.URL) map[string]string {
	digests := map[string]string{}
	for name, values := range u.Query() {
		if slices.Contains(allowedQuery, name) || slices.Contains(r.query, name) || standsForCredential(u, name, values[0]) {
			continue
		}
		sum := sha256.Sum256([]byte(Untag(r.String(strings.Join(values, "\n")))))
		digests[Untag(r.String(name))] = hex.EncodeToString(sum[:6])
	}
	return digests
}

// standsForCredential goes by the name where it can, since a replay is given a dummy.
func standsForCredential(u *url.URL, name, value string) bool {
	const generated = "q7Zx4Lm9Tb2Vw8Rk5Nc3Hd6Jf1Gs0PyU"
	if name == "key" && !isGoogleAPI(u) {
		return credentialParameter(u, name, value)
	}
	return strings.HasPrefix(strings.ToLower(name), "x-amz-") || strings.EqualFold(name, "session_id") || credentialParameter(u, name, generated)
}

var taggedMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(regexp.QuoteMeta(markerPrefix) + `[a-z]{8}\]`) })

// Untag makes all markers alike, for comparing texts that were redacted under different keys.
func Untag(s string) string {
	if !strings.Contains(s, markerPrefix) {
		return s
	}
	return taggedMarker().ReplaceAllLiteralString(s, "[REDACTED]")
}
