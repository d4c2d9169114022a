package proxy

import (
	"net"
	"net/http"
	"net/url"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/traffic"
)

func TestHostLists(t *testing.T) {
	list, err := parseHosts([]string{"Bank.example", "*.corp.example", "git.example:22", "10.0.0.0/8", "::1"})
	require.NoError(t, err)
	for address, want := range map[string]bool{
		"bank.example:443": true, "my.BANK.example.:443": true, "notbank.example:443": false,
		"a.corp.example:1": true, "corp.example:1": false, "git.example:22": true, "git.example:443": false,
		"10.1.2.3:443": true, "11.1.2.3:443": false, "[::1]:443": true, "localhost:443": false,
	} {
		assert.Equal(t, want, list.matches(address), address)
	}
}

func TestChoiceOfCompanyProxy(t *testing.T) {
	t.Setenv("NO_PROXY", ".inside.example")
	for _, c := range []struct {
		name, inherited, host, want string
		config                      Config
	}{
		{name: "inherited", inherited: "gate.example:3128", host: "api.example", want: "gate.example:3128"},
		{name: "NO_PROXY", inherited: "gate.example:3128", host: "a.inside.example"},
		{name: "no_proxy", inherited: "gate.example:3128", host: "api.example", config: Config{NoProxy: []string{"api.example"}}},
		{name: "direct", inherited: "gate.example:3128", host: "api.example", config: Config{Upstream: "direct"}},
		{name: "itself", inherited: "http://agent=a:x@localhost:8080", host: "api.example"},
		{name: "a neighbour", inherited: "http://localhost:8081", host: "api.example", want: "localhost:8081"},
	} {
		t.Setenv("https_proxy", c.inherited)
		u, err := newUpstream(c.config, nil)
		require.NoError(t, err)
		u.own.add(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8080})
		via, err := u.via(&http.Request{URL: &url.URL{Scheme: "https", Host: c.host}})
		require.NoError(t, err)
		if via == nil {
			via = &url.URL{}
		}
		assert.Equal(t, c.want, via.Host, c.name)
	}
}

func FuzzBaseURL(f *testing.F) {
	f.Add("run", "agent, 客服=%", "/v1/a%2Fb")
	f.Add("https", "-", "/https/x/")
	f.Fuzz(func(t *testing.T, run, agent, path string) {
		if u, err := url.ParseRequestURI(path); err == nil {
			if _, target := splitBaseURL(u); target != nil {
				require.True(t, isScheme(target.Scheme) && target.Host != "" && target.User == nil)
			}
		}
		if !utf8.ValidString(run) || !utf8.ValidString(agent) || len(run+agent) > 256 {
			return
		}
		access := Access{Address: "0.0.0.0:1", Identity: traffic.Identity{Run: run, Agent: agent}, Token: path}
		base, err := access.BaseURL("https://api.example/v1")
		require.NoError(t, err)
		u, err := url.Parse(base)
		require.NoError(t, err)
		labels, target := splitBaseURL(u)
		var got traffic.Credential
		got.AddLabels(labels)
		require.Equal(t, traffic.Credential{Identity: access.Identity, Token: path}, got)
		require.Equal(t, "127.0.0.1:1 https://api.example/v1", u.Host+" "+target.String())
	})
}
