package traffic

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/basic"
)

const (
	headerPrefix = "X-Wirescore-"
	// noLabels stands where a user name or path segment is needed but there is nothing to say.
	noLabels      = "-"
	maxLabelBytes = 256
)

// Credential is what a client says about itself.
type Credential struct {
	Identity
	Token string
}

// label pairs a part of a credential with its name.
type label struct {
	name  string
	value *string
}

func (c *Credential) parts() [5]label {
	return [...]label{{"run", &c.Run}, {"agent", &c.Agent}, {"version", &c.AgentVersion}, {"task", &c.Task}, {"token", &c.Token}}
}

// set ignores names that it does not know, and empty values.
func (c *Credential) set(name, value string) {
	if name != "token" {
		value = strings.ToValidUTF8(value[:min(len(value), maxLabelBytes)], "")
	}
	for _, l := range c.parts() {
		if l.name == name && value != "" {
			*l.value = value
		}
	}
}

// AddLabels reads a bare run id, or a list such as "agent=shop,task=refund"
// with percent-encoded values.
func (c *Credential) AddLabels(text string) {
	if text == noLabels {
		return
	}
	if !strings.Contains(text, "=") {
		c.set("run", text)
		return
	}
	for pair := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(pair, "=")
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		c.set(name, value)
	}
}

// Labels is the inverse of AddLabels.
func (c *Credential) Labels() string {
	var pairs []string
	for _, l := range c.parts() {
		if *l.value != "" {
			pairs = append(pairs, l.name+"="+strings.ReplaceAll(url.QueryEscape(*l.value), "+", "%20"))
		}
	}
	return cmp.Or(strings.Join(pairs, ","), noLabels)
}

// AddProxyAuthorization reads labels from the user name, and the token from the password.
func (c *Credential) AddProxyAuthorization(header http.Header) {
	if user, password, ok := basic.ProxyUser(header); ok {
		c.set("token", password)
		c.AddLabels(user)
	}
}

// TakeHeaders reads and removes every X-Wirescore header.
func (c *Credential) TakeHeaders(header http.Header) {
	for key, values := range header {
		if name, ours := strings.CutPrefix(key, headerPrefix); ours && len(values) > 0 {
			c.set(strings.TrimPrefix(strings.ToLower(name), "agent-"), values[0])
			delete(header, key)
		}
	}
}

// IdentityIn returns the identity in recorded headers, such as those of a
// CONNECT and of a request within it. A later header wins.
func IdentityIn(headers ...http.Header) Identity {
	var c Credential
	for _, header := range headers {
		c.AddProxyAuthorization(header)
		c.TakeHeaders(maps.Clone(header))
	}
	return c.Identity
}
