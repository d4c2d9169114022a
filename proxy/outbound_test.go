package proxy_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy"
)

func TestOutboundPassesOverWirescoreProxies(t *testing.T) {
	t.Setenv("WIRESCORE_BASE_URL", "http://127.0.0.1:7001/-")
	t.Setenv("no_proxy", "other.example")
	for inherited, used := range map[string]bool{
		"http://run:x@127.0.0.1:7001": false, "http://localhost:7002": false, "http://127.0.0.1:3128": true, "http://proxy.example:7002": true,
	} {
		t.Setenv("https_proxy", inherited)
		choose, err := proxy.Outbound(proxy.Config{}, "0.0.0.0:7002")
		require.NoError(t, err)
		via, err := choose(&http.Request{URL: &url.URL{Scheme: "https", Host: "judge.example"}})
		require.NoError(t, err)
		assert.Equal(t, used, via != nil, inherited)
	}
}
