package proxy

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/wirescore/wirescore/proxy/ca"
	"github.com/wirescore/wirescore/proxy/stdio"
	"github.com/wirescore/wirescore/proxy/traffic"
)

// Access is how one client reaches a proxy.
type Access struct {
	// Address is the proxy's host and port. A wildcard host stands for loopback.
	Address  string
	Identity traffic.Identity
	Token    string
}

// URL is the value for HTTPS_PROXY.
func (a Access) URL() *url.URL {
	u := &url.URL{Scheme: "http", Host: a.host()}
	if a.Identity != (traffic.Identity{}) || a.Token != "" {
		labels := traffic.Credential{Identity: a.Identity}
		// Several clients send no credential that lacks a password.
		u.User = url.UserPassword(labels.Labels(), cmp.Or(a.Token, "x"))
	}
	return u
}

// BaseURL returns what a client that ignores proxies should use in place of
// target, such as https://api.openai.com/v1.
func (a Access) BaseURL(target string) (string, error) {
	u, err := url.Parse(target)
	if err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return "", fmt.Errorf("%q is no base URL: write one such as https://api.openai.com/v1", target)
	}
	_, rest, _ := strings.Cut(u.String(), "://")
	return a.gateway() + "/" + u.Scheme + "/" + rest, nil
}

// gateway is the part of a base URL that comes before its target.
func (a Access) gateway() string {
	labels := traffic.Credential{Identity: a.Identity, Token: a.Token}
	return "http://" + a.host() + "/" + labels.Labels()
}

func (a Access) host() string {
	if host, port, err := net.SplitHostPort(a.Address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return a.Address
}

// Environment returns the NAME=value pairs that send a process's traffic
// through the proxy. Append them to os.Environ: in exec.Cmd the last one wins.
//
// The last pair is PATH, which gains an entry that leads stdio wrappers to the proxy.
// Go programs skip any proxy for localhost, whatever the variables say, and need a BaseURL there.
func Environment(authority *ca.Authority, access Access) ([]string, error) {
	bundle, err := authority.Bundle()
	if err != nil {
		return nil, err
	}
	address := access.URL()
	path, err := stdio.MarkPath(os.Getenv("PATH"), filepath.Dir(authority.Path()), address)
	if err != nil {
		return nil, err
	}
	var pairs []string
	for _, name := range []string{"HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"} {
		pairs = append(pairs, name+"="+address.String(), strings.ToLower(name)+"="+address.String())
	}
	pairs = append(pairs, "NO_PROXY=", "no_proxy=", "NODE_USE_ENV_PROXY=1", "WIRESCORE_BASE_URL="+access.gateway())
	for _, name := range ca.Variables {
		pairs = append(pairs, name+"="+bundle)
	}
	return append(pairs, "PATH="+path), nil
}
