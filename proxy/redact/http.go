package redact

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	allowedQuery = []string{
		"alt", "$alt", "api-version", "beta", "format", "lang", "limit", "offset", "order", "page", "page_size",
		"per_page", "sort", "stream", "v", "version",
	}
	accountHeaders = []string{"OpenAI-Organization", "OpenAI-Project", "Anthropic-Organization-Id", "X-Goog-User-Project", "Chatgpt-Account-Id"}
	allowedHeaders = []string{
		"Accept", "Anthropic-Beta", "Anthropic-Version", "Content-Encoding", "Content-Length", "Content-Type",
		"Mcp-Method", "Mcp-Name", "Mcp-Protocol-Version", "Openai-Beta", "Request-Id", "Retry-After", "Retry-After-Ms",
		"Traceparent", "User-Agent", "X-Amzn-Errortype", "X-Amzn-Requestid", "X-Request-Id", "X-Should-Retry",
		"X-Stainless-Retry-Count",
	}
)

// accountInPath has one group for each place where a cloud's paths name an account.
var accountInPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bprojects/([^/]+)/locations/|arn:aws[a-z-]*:[^:/]*:[^:/]*:(\d{12}):` +
		`|/subscriptions/([0-9a-f-]{36})/resourceGroups|/accounts/((?:AC)?[0-9a-f]{32})\b|^/v1/([0-9a-f]{32})/`)
})

func accountsIn(text string) (accounts []span) {
	for _, match := range accountInPath().FindAllStringSubmatchIndex(text, -1) {
		for i := 2; i < len(match); i += 2 {
			if match[i] >= 0 {
				accounts = append(accounts, span{match[i], match[i+1]})
			}
		}
	}
	return accounts
}

// Accounts takes the account out of the cloud resource names in an API's error.
func (r *Redactor) Accounts(text string) string {
	if !strings.Contains(text, "arn:") && !strings.Contains(text, "projects/") {
		return text
	}
	return r.replace(text, accountsIn(text))
}

// URL returns u as it may be recorded: without user, fragment, account ids and
// secrets, and with only the allowed query parameters.
func (r *Redactor) URL(u *url.URL) string {
	// The host stays in front, since some paths are secrets only on their host.
	address := u.Host + r.replace(u.Path, accountsIn(u.Path))
	address = urlEscaper().Replace(strings.ToValidUTF8(r.replace(address, r.find(address)), "\ufffd"))
	if u.Scheme != "" {
		address = u.Scheme + "://" + address
	}
	query := u.Query()
	for name, values := range query {
		if !slices.Contains(allowedQuery, name) && !slices.Contains(r.query, name) {
			delete(query, name)
		}
		for i, v := range values {
			values[i] = r.String(v)
		}
	}
	if len(query) == 0 {
		return address
	}
	return address + "?" + query.Encode()
}

// urlEscaper escapes only what would change how a decoded path is read.
var urlEscaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23", " ", "%20", "\n", "%0A", "\r", "%0D")
})

// Header returns the headers that may be recorded.
func (r *Redactor) Header(header http.Header) http.Header {
	kept := http.Header{}
	for name, values := range header {
		if slices.Contains(allowedHeaders, http.CanonicalHeaderKey(name)) {
			for _, v := range values {
				kept.Add(name, r.String(v))
			}
		}
	}
	return kept
}

// Learn remembers the credentials that a request carries, so that they are
// redacted wherever they turn up, whatever their shape. Either argument may be nil.
func (r *Redactor) Learn(header http.Header, u *url.URL) {
	for name, values := range header {
		for _, v := range values {
			r.learnHeader(name, v)
		}
	}
	if u == nil {
		return
	}
	if secret, ok := u.User.Password(); ok {
		r.learn(secret)
	}
	if u.RawQuery == "" {
		return
	}
	for name, values := range u.Query() {
		for _, v := range values {
			if credentialParameter(u, name, v) {
				r.learn(v)
				r.learn(url.QueryEscape(v))
			}
		}
	}
}

func credentialParameter(u *url.URL, name, v string) bool {
	c := classify(name)
	switch strings.ToLower(name) {
	case "key", "sig", "signature", "sessionid", "session_id", "appid":
		c = likely
		// Elsewhere than in Google's APIs, a "key" may well be a record's.
		if name == "key" && isGoogleAPI(u) {
			c = key
		}
	}
	_, ok := c.secretIn(v)
	return ok
}

func isGoogleAPI(u *url.URL) bool {
	return strings.Contains(u.Path, ":") || strings.HasSuffix(u.Hostname(), ".googleapis.com")
}

func (r *Redactor) learnHeader(name, v string) {
	switch {
	case strings.EqualFold(name, "Cookie"), strings.EqualFold(name, "Set-Cookie"):
		for pair := range strings.SplitSeq(v, ";") {
			_, content, _ := strings.Cut(pair, "=")
			if _, ok := likely.secretIn(content); ok {
				r.learn(content)
			}
		}
	case strings.EqualFold(name, "Sec-WebSocket-Protocol"):
		for protocol := range strings.SplitSeq(v, ",") {
			if _, secret, ok := strings.Cut(protocol, "api-key."); ok {
				r.learn(secret)
			}
		}
	case slices.ContainsFunc(accountHeaders, func(header string) bool { return strings.EqualFold(name, header) }):
		// Errors quote them. A project's name that is an ordinary word has to stay.
		if _, ok := likely.secretIn(v); ok {
			r.learn(v)
		}
	case credentialHeader(name):
		r.learnAuthorization(name, v)
	}
}

func credentialHeader(name string) bool {
	if len(name) > len("-key") && strings.EqualFold(name[len(name)-len("-key"):], "-key") {
		return !isHandle(strings.ToLower(name))
	}
	return classify(name) != ordinary || strings.EqualFold(name, "Mcp-Session-Id")
}

func (r *Redactor) learnAuthorization(name, v string) {
	scheme, credential, ok := strings.Cut(v, " ")
	switch {
	case !ok:
		r.learn(v)
	case strings.HasPrefix(scheme, "AWS4-"):
		// The signature is good for one request only.
		id, _, _ := strings.Cut(strings.TrimPrefix(credential, "Credential="), "/")
		r.learn(id)
	default:
		r.learn(credential)
		if strings.EqualFold(scheme, "Basic") {
			user, secret, _ := decodeBasic(credential)
			// Some APIs take the key as the user, but a proxy's user only names the run.
			if secret == "" && !strings.EqualFold(name, "Proxy-Authorization") {
				secret = user
			}
			r.learn(secret)
		}
	}
}

// learn skips the dummies that local servers are given, such as "ollama" or
// "not-needed", since they are ordinary words in a conversation.
func (r *Redactor) learn(secret string) {
	const longest = 8 << 10
	if secret = strings.TrimSpace(secret); len(secret) >= shortestSecret && len(secret) <= longest && !placeholder(secret) {
		r.literals.learn(secret)
	}
}
