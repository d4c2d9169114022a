package proxy_test

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/traffic"
)

func showRequest(w http.ResponseWriter, r *http.Request) {
	_, _ = fmt.Fprint(w, r.RequestURI, r.Header)
}

func TestIdentityAndTokenArriveAndGoNoFurther(t *testing.T) {
	const token = "s3cret:/@ %,="
	identity := traffic.Identity{Run: "r=1", Agent: "客服 a/b+c", AgentVersion: "1,2:3", Task: "100%@"}
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, func(o *proxy.Options) { o.Token = token })
		r.access.Identity, r.access.Token = identity, token
		client, address := w.reach(r, r.upstream(w.secure, showRequest).URL)
		request := newRequest(t, http.MethodGet, address+"/v1", nil)
		request.Header.Set("User-Agent", "sdk")
		_, arrived := do(t, client, request)
		assert.Equal(t, "/v1map[User-Agent:[sdk]]", arrived)
		seen := r.next()
		assert.Equal(t, identity, seen.Identity)
		assert.Equal(t, "127.0.0.1", seen.Client)

		request.Header.Set("X-Wirescore-Run", "other")
		request.Header.Set("X-Wirescore-Agent-Version", "2")
		request.Header.Set("X-Wirescore-Unknown", "x")
		_, arrived = do(t, client, request)
		assert.Equal(t, "/v1map[User-Agent:[sdk]]", arrived)
		assert.Equal(t, traffic.Identity{Run: "other", Agent: identity.Agent, AgentVersion: "2", Task: identity.Task}, r.next().Identity)
	})
}

func TestHandWrittenCredentials(t *testing.T) {
	r := newRig(t, func(o *proxy.Options) { o.Identity = traffic.Identity{Run: "default", Agent: "child"} })
	server := r.upstream(true, sayOK)
	for user, want := range map[string]traffic.Identity{
		"":                               {Run: "default", Agent: "child"},
		"abc123:x@":                      {Run: "abc123", Agent: "child"},
		"agent=shop,task=t1:x@":          {Run: "default", Agent: "shop", Task: "t1"},
		"version=2,new=thing:x@":         {Run: "default", Agent: "child", AgentVersion: "2"},
		strings.Repeat("界", 100) + ":x@": {Run: strings.Repeat("界", 85), Agent: "child"},
	} {
		address, err := url.Parse("http://" + strings.ReplaceAll(user, "界", "%E7%95%8C") + r.access.Address)
		require.NoError(t, err)
		transport := r.transport(r.ca.Pool(), false)
		transport.Proxy = http.ProxyURL(address)
		get(t, &http.Client{Transport: transport}, server.URL)
		assert.Equal(t, want, r.next().Identity, user)
	}
}

func TestWrongTokenReachesNothing(t *testing.T) {
	for _, token := range []string{"", "wrong"} {
		eachWay(t, func(t *testing.T, w way) {
			r := newRig(t, func(o *proxy.Options) { o.Token = "right" })
			r.access.Token = token
			client, address := w.reach(r, r.upstream(w.secure, sayOK).URL)
			if response, err := client.Do(newRequest(t, http.MethodGet, address, nil)); err == nil {
				assert.Contains(t, readAll(t, response.Body), "token is missing or wrong")
			} else {
				assert.ErrorContains(t, err, "Proxy Authentication Required")
			}
			assert.Zero(t, r.upstreamDialled.Load())
			assert.EqualValues(t, 1, r.Stats().Denied)
		})
	}
}

func TestBaseURLIsClosedToBrowsers(t *testing.T) {
	r, client, address := ways[3].open(t, sayOK)
	for _, c := range []struct {
		name, value string
		want        int
	}{
		{"Origin", "https://page.example", http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
		{"Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"User-Agent", "Mozilla/5.0", http.StatusForbidden},
		{"Host", "rebound.example:80", http.StatusForbidden},
		{"Host", "0.0.0.0", http.StatusForbidden},
		{"Host", "localhost:1", http.StatusOK},
		{"Sec-Fetch-Mode", "cors", http.StatusOK},
	} {
		request := newRequest(t, http.MethodGet, address, nil)
		if request.Header.Set(c.name, c.value); c.name == "Host" {
			request.Host = c.value
		}
		response, _ := do(t, client, request)
		assert.Equal(t, c.want, response.StatusCode, c)
	}
	assert.EqualValues(t, 2, r.Stats().Requests)
}

func TestBaseURLForms(t *testing.T) {
	r := newRig(t)
	server := r.upstream(true, sayOK)
	host := server.Listener.Addr().String()
	for path, want := range map[string]traffic.Identity{
		"/https/" + host:         {},
		"/run7/https/" + host:    {Run: "run7"},
		"/agent=a/https/" + host: {Agent: "a"},
		"/agent%3Da/https/" + strings.ReplaceAll(host, ":", "%3A"): {Agent: "a"},
	} {
		// A client may have both a base URL and the proxy variables.
		for _, client := range []*http.Client{r.directClient(false), r.client(false)} {
			_, body := get(t, client, "http://"+r.access.Address+path+"/v1/x?q=1")
			require.Equal(t, "ok", body)
			seen := r.next()
			assert.Equal(t, want, seen.Identity)
			assert.Equal(t, server.URL+"/v1/x?q=1", seen.URL.String())
		}
	}
	for _, path := range []string{"/", "/v1/chat/completions", "/https/", "/a/ftp/" + host, "/https/user@" + host} {
		response, body := get(t, r.directClient(false), "http://"+r.access.Address+path)
		assert.Equal(t, http.StatusNotFound, response.StatusCode, path)
		assert.Contains(t, body, "HTTPS_PROXY")
	}
	_, err := r.access.BaseURL("api.example/v1")
	assert.ErrorContains(t, err, "no base URL")
}

// publicListener is on loopback, but says that it is not.
type publicListener struct{ net.Listener }

func (publicListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero, Port: 8080} }

func TestListeningBeyondLoopbackNeedsAToken(t *testing.T) {
	for address, allowed := range map[string]bool{
		"127.0.0.1:80": true, "[::1]:80": true, "localhost:0": true,
		":80": false, "0.0.0.0:80": false, "[::]:80": false, "192.0.2.1:80": false, "localhost.example:80": false,
	} {
		assert.Equal(t, allowed, proxy.RequireToken(address, "") == nil, address)
		assert.NoError(t, proxy.RequireToken(address, "token"))
	}
	assert.ErrorContains(t, newRig(t).Serve(publicListener{listen(t)}), "set a token")
}

func TestBadSettingsAreNamed(t *testing.T) {
	authority := newAuthority(t)
	for want, config := range map[string]proxy.Config{
		"upstream:":       {Upstream: "ftp://user:secret@host"},
		"tunnel:":         {Tunnel: []string{"https://example.com/"}},
		"max_connections": {MaxConnections: -1},
	} {
		_, err := proxy.New(proxy.Options{CA: authority, Config: config})
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "secret")
	}
}
