package cli

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/stdio"
)

func TestWrapperPrefersFlagThenVariableThenPath(t *testing.T) {
	path, err := stdio.MarkPath("", t.TempDir(), &url.URL{Scheme: "http", Host: "localhost:3"})
	require.NoError(t, err)
	t.Setenv("PATH", path)
	for _, c := range []struct{ flag, variable, want string }{
		{"localhost:1", "http://localhost:2", "http://localhost:1"},
		{"", "http://agent=a:x@localhost:2", "http://agent=a:x@localhost:2"},
		{"", "", "http://localhost:3"},
	} {
		t.Setenv("WIRESCORE_PROXY", c.variable)
		proxy, err := wrapperProxy(c.flag)
		require.NoError(t, err)
		assert.Equal(t, c.want, proxy.String())
	}
	_, err = wrapperProxy("http://a:secret@localhost")
	require.ErrorContains(t, err, "HTTPS_PROXY")
	assert.NotContains(t, err.Error(), "secret")
}
