package cli

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/wirescore/wirescore/store"
)

func TestTrafficGoesOnWhileNoFileCanGrow(t *testing.T) {
	t.Parallel()
	srv := newSite(t).start(nil, "serve", "--idle", "1s")
	log, err := os.Stat(filepath.Join(srv.data, store.FileName+"-wal"))
	require.NoError(t, err)
	limit := func(bytes uint64) {
		require.NoError(t, unix.Prlimit(srv.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}

	limit(uint64(max(log.Size(), 4096)))
	srv.converse("first")
	srv.awaitLog("free space")
	srv.converse("second")
	limit(unix.RLIM_INFINITY)
	srv.stop()
	assert.Len(t, srv.storedRuns(), 2)
}

func TestHostileBodiesCostOnlyTheirCapture(t *testing.T) {
	t.Parallel()
	var member bytes.Buffer
	zip := gzip.NewWriter(&member)
	_, _ = zip.Write(make([]byte, 8<<20))
	require.NoError(t, zip.Close())
	bomb := bytes.Repeat(member.Bytes(), 512) // 4 GiB
	nested := strings.Repeat("[", 2<<20) + strings.Repeat("]", 2<<20)

	echo := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header()["Content-Encoding"], w.Header()["Content-Type"] = r.Header["Content-Encoding"], r.Header["Content-Type"]
		_, _ = w.Write(body)
	}))
	defer echo.Close()
	srv := newSite(t).start(nil, "serve")
	for _, c := range []struct{ path, encoding, body string }{
		{"/v1/chat/completions", "gzip", string(bomb)},
		{"/mcp", "gzip", string(bomb)},
		{"/v1/chat/completions", "identity", `{"messages":[{"role":"user","content":"` + strings.Repeat("x", 40<<20) + `"}]}`},
		{"/v1/chat/completions", "identity", `{"messages":[{"role":"user","content":` + nested + `}],"choices":[{"message":{"tool_calls":[{"function":{"name":"f","arguments":"` + nested + `"}}]}}]}`},
		{"/v1/messages", "identity", `{"messages":[],"tools":[{"name":"f","input_schema":` + nested + `}],"content":[{"type":"tool_use","name":"f","input":` + nested + `}]}`},
		{"/mcp", "identity", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"f","arguments":` + nested + `}}`},
	} {
		request, err := http.NewRequest(http.MethodPost, echo.URL+c.path, strings.NewReader(c.body))
		require.NoError(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Content-Encoding": {c.encoding}, "Accept-Encoding": {"gzip"}}
		response, err := srv.client().Do(request)
		require.NoError(t, err, srv.log())
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.True(t, string(body) == c.body, "the body sent to %s came back altered", c.path) //nolint:testifylint // A diff would be megabytes long.
	}
	srv.converse("look")
	srv.awaitMetric(`wirescore_proxy_dropped_total\{item="capture",reason="fault"\} 0`)
	srv.stop()

	assert.GreaterOrEqual(t, len(srv.storedRuns()), 3)
	assert.NotContains(t, srv.log(), "level=ERROR")
	peakKiB := srv.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	t.Logf("peak memory: %d MiB", peakKiB>>10)
	assert.Less(t, int(peakKiB>>20), 2, "GiB at the peak, with room for the race detector")
}
