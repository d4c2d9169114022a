package stdio

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServerName(t *testing.T) {
	for command, want := range map[string]string{
		"npx -y @acme/server-files@2 /home": "server-files",
		"python3.12 -u tools/tickets.py":    "tickets",
		"uv run shop.py":                    "shop",
		"./bin/orders.exe secret":           "orders",
		"uvx --token secret fetch":          "uvx",
		"go run .":                          "go",
	} {
		assert.Equal(t, want, serverName("", strings.Fields(command)), command)
	}
}

func TestPathLeadsToTheLatestProxyAndHoldsNoToken(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "数据")
	original := "bin" + string(filepath.ListSeparator) + "sbin"
	path := original
	assert.Nil(t, FindProxy(path))
	for _, user := range []*url.Userinfo{nil, url.UserPassword("run=1", noPassword), url.UserPassword(strings.Repeat("long", 200), "secret")} {
		proxy := &url.URL{Scheme: "http", Host: "[::1]:8080", User: user}
		var err error
		path, err = MarkPath(path, dir, proxy)
		require.NoError(t, err)
		assert.Equal(t, proxy.String(), FindProxy(path).String())
		assert.True(t, strings.HasPrefix(path, original))
		assert.Len(t, filepath.SplitList(path), 3)
	}
	file := tokenFile(dir, FindProxy(path))
	info, err := os.Stat(file)
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.EqualValues(t, 0o600, info.Mode().Perm())
	}
	require.NoError(t, os.Remove(file))
	assert.NotContains(t, FindProxy(path).String(), "secret")
}

func TestBacklogIsBoundedAndItsLossMarked(t *testing.T) {
	var c copier
	c.backlog = make([]byte, maxBacklog-10, maxBacklog+100)
	for range 3 {
		c.add(FromClient, make([]byte, 20))
	}
	rest := bytes.NewReader(c.backlog[maxBacklog-10:])
	line, err := ReadLine(rest)
	require.NoError(t, err)
	assert.Equal(t, Lost, line.Kind)
	assert.Zero(t, rest.Len())
}

func FuzzReadLine(f *testing.F) {
	f.Add(Line{Kind: FromClient, At: time.Unix(1, 2), Text: []byte("{}")}.appendTo(nil))
	f.Add([]byte("<12345678\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, sent []byte) {
		if line, err := ReadLine(bytes.NewReader(sent)); err == nil {
			require.True(t, bytes.HasPrefix(sent, line.appendTo(nil)))
		}
	})
}

func FuzzFindProxy(f *testing.F) {
	f.Add("/data" + marker + "aHR0cDovL2E6MQ")
	f.Add(marker + "???")
	f.Fuzz(func(t *testing.T, path string) {
		if proxy := FindProxy(path); proxy != nil {
			require.NotEmpty(t, proxy.Host)
		}
	})
}
