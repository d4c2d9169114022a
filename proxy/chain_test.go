package proxy_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy"
)

// company is a second proxy, which wants a password and answers for every host.
func company(t *testing.T) *rig {
	r := newRig(t, answering(http.StatusOK, mocked), func(o *proxy.Options) { o.Token, o.Config.Upstream = "pass word", "direct" })
	r.access.Token = "pass word"
	return r
}

func TestChainingToACompanyProxy(t *testing.T) {
	for name, configure := range map[string]func(*testing.T, *proxy.Config, string){
		"setting": func(_ *testing.T, c *proxy.Config, via string) { c.Upstream = via },
		"inherited": func(t *testing.T, _ *proxy.Config, via string) {
			t.Setenv("HTTPS_PROXY", via)
			t.Setenv("http_proxy", via)
		},
		"ALL_PROXY": func(t *testing.T, _ *proxy.Config, via string) { t.Setenv("ALL_PROXY", via) },
	} {
		t.Run(name, func(t *testing.T) {
			outer := company(t)
			r := newRig(t, func(o *proxy.Options) {
				o.Roots, o.Config.Tunnel = outer.ca.Pool(), []string{"*.bank.invalid"}
				configure(t, &o.Config, outer.access.URL().String())
			})
			for _, address := range []string{"https://model.invalid/", "http://model.invalid/"} {
				_, body := get(t, r.client(true), address)
				assert.Equal(t, "mocked", body)
				assert.Equal(t, address, r.next().URL.String())
			}
			transport := r.transport(outer.ca.Pool(), false)
			transport.Proxy = http.ProxyURL(r.access.URL())
			_, body := get(t, &http.Client{Transport: transport}, "https://my.bank.invalid")
			assert.Equal(t, "mocked", body)

			_, body = get(t, r.client(false), r.upstream(false, sayOK).URL)
			assert.Equal(t, "ok", body, "loopback is never chained")
		})
	}
}

func TestTunnelRefusedByTheCompanyProxy(t *testing.T) {
	outer := company(t)
	r := newRig(t, func(o *proxy.Options) {
		o.Config = proxy.Config{Upstream: "http://" + outer.access.Address, Tunnel: []string{"*"}}
	})
	assert.Contains(t, readAll(t, r.dial(connectTo("bank.invalid:443"))), "answered 407")
}

func TestTunnelThroughSOCKS(t *testing.T) {
	listener := listen(t)
	r := newRig(t, func(o *proxy.Options) {
		o.Config = proxy.Config{Upstream: "socks5://" + listener.Addr().String(), Tunnel: []string{"*"}}
	})
	near := r.dial(connectTo("bank.invalid:443"))
	far, err := listener.Accept()
	require.NoError(t, err)
	expect(t, far, "\x05\x01\x00")
	_, _ = io.WriteString(far, "\x05\x00")
	expect(t, far, "\x05\x01\x00\x03\x0cbank.invalid\x01\xbb")
	_, _ = io.WriteString(far, "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00hello")
	require.NoError(t, far.Close())
	assert.Equal(t, established+"hello", readAll(t, near))
}

func TestTheProxyNeverCallsItself(t *testing.T) {
	r := newRig(t)
	base, err := r.access.BaseURL("http://" + r.access.Address)
	require.NoError(t, err)
	response, body := get(t, r.directClient(false), base)
	assert.Equal(t, http.StatusBadGateway, response.StatusCode)
	assert.Contains(t, body, "this proxy itself")
	assert.EqualValues(t, 1, r.Stats().Requests)
}
