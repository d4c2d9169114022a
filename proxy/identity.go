package proxy

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/basic"
	"github.com/wirescore/wirescore/proxy/traffic"
)

const (
	headerPrefix = "X-Wirescore-"
	// noLabels stands where a user name or path segment is needed but there is nothing to say.
	noLabels      = "-"
	maxLabelBytes = 256
)

// credential is what a client says about itself.
type credential struct {
	traffic.Identity
	token string
}

// label pairs a part of a credential with its name.
type label struct {
	name  string
	value *string
}

func (c *credential) labels() [5]label {
	return [...]label{{"run", &c.Run}, {"agent", &c.Agent}, {"version", &c.AgentVersion}, {"task", &c.Task}, {"token", &c.token}}
}

// set ignores names that it does not know, and empty values.
func (c *credential) set(name, value string) {
	if name != "token" {
		value = strings.ToValidUTF8(value[:min(len(value), maxLabelBytes)], "")
	}
	for _, l := range c.labels() {
		if l.name == name && value != "" {
			*l.value = value
		}
	}
}

// addLabels reads a bare run id, or a list such as "agent=shop,task=refund"
// with percent-encoded values.
func (c *credential) addLabels(text string) {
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

// encode is the inverse of addLabels.
func (c *credential) encode() string {
	var pairs []string
	for _, l := range c.labels() {
		if *l.value != "" {
			pairs = append(pairs, l.name+"="+strings.ReplaceAll(url.QueryEscape(*l.value), "+", "%20"))
		}
	}
	return cmp.Or(strings.Join(pairs, ","), noLabels)
}

// addProxyAuthorization reads labels from the user name, and the token from the password.
func (c *credential) addProxyAuthorization(header http.Header) {
	if user, password, ok := basic.ProxyUser(header); ok {
		c.set("token", password)
		c.addLabels(user)
	}
}

// takeHeaders reads and removes every X-Wirescore header.
func (c *credential) takeHeaders(header http.Header) {
	for key, values := range header {
		if name, ours := strings.CutPrefix(key, headerPrefix); ours {
			c.set(strings.TrimPrefix(strings.ToLower(name), "agent-"), values[0])
			delete(header, key)
		}
	}
}
