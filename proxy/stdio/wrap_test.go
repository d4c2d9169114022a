//go:build unix

package stdio

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/freeport"
)

func listen(t *testing.T) (net.Listener, *url.URL) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener, &url.URL{Scheme: "http", Host: listener.Addr().String()}
}

// accept plays the proxy's part in a wrapper's greeting.
func accept(listener net.Listener) net.Conn {
	conn, err := listener.Accept()
	if err == nil {
		_, _ = http.ReadRequest(bufio.NewReader(conn))
		_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: "+Protocol+"\r\n\r\n")
	}
	return conn
}

func TestStreamsAndExitCodePassWhateverTheProxyDoes(t *testing.T) {
	absent := &url.URL{Scheme: "http", Host: freeport.Address()}
	_, mute := listen(t)
	stalling, stalled := listen(t)
	go func() {
		if conn := accept(stalling); conn != nil {
			<-t.Context().Done()
			_ = conn.Close()
		}
	}()
	input := "\xef\xbb\xbf{}\r\n\n\x00" + strings.Repeat(strings.Repeat("x", 1<<20)+"\n", 12) + "no ending"
	for name, proxy := range map[string]*url.URL{"none": nil, "absent": absent, "mute": mute, "stalled": stalled} {
		var output, diagnostics bytes.Buffer
		state, err := Wrapper{Proxy: proxy, Stdin: strings.NewReader(input), Stdout: &output, Stderr: &diagnostics}.
			Run([]string{"sh", "-c", "cat; echo note >&2; exit 7"})
		require.NoError(t, err, name)
		assert.Equal(t, 7, state.ExitCode(), name)
		assert.True(t, input == output.String(), name)
		assert.True(t, strings.HasPrefix(diagnostics.String(), "note\n"), name)
		assert.Equal(t, proxy != nil, strings.Contains(diagnostics.String(), "missed some"), name)
	}
}

func TestWrapperEndsWithTheServerThoughItsPipesStayOpen(t *testing.T) {
	_, proxy := listen(t)
	input, feed := io.Pipe()
	defer feed.Close()
	var output bytes.Buffer
	_, err := Wrapper{Proxy: proxy, Stdin: input, Stdout: &output, Stderr: io.Discard}.
		Run([]string{"sh", "-c", "sleep 600 2>&- & echo $!"})
	require.NoError(t, err)
	orphan, err := strconv.Atoi(strings.TrimSpace(output.String()))
	require.NoError(t, err)
	assert.NoError(t, syscall.Kill(orphan, syscall.SIGKILL))
}

func TestSignalsReachTheServer(t *testing.T) {
	_, proxy := listen(t)
	input, feed := io.Pipe()
	defer feed.Close()
	output, sink := io.Pipe()
	go func() {
		_, _ = bufio.NewReader(output).ReadString('\n')
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
	}()
	state, err := Wrapper{Proxy: proxy, Stdin: input, Stdout: sink, Stderr: io.Discard}.Run([]string{"sh", "-c", "echo ready; exec cat"})
	require.NoError(t, err)
	assert.Equal(t, syscall.SIGTERM, state.Sys().(syscall.WaitStatus).Signal())
}

func TestCopierRejoinsARestartedProxy(t *testing.T) {
	listener, proxy := listen(t)
	c := &copier{proxy: proxy, name: "server"}
	for _, text := range []string{"before", "after"} {
		accepted := make(chan net.Conn)
		go func() { accepted <- accept(listener) }()
		c.add(FromClient, []byte(text))
		c.send(t.Context())
		conn := <-accepted
		line, err := ReadLine(conn)
		require.NoError(t, err)
		assert.Equal(t, text, string(line.Text))
		require.NoError(t, conn.Close())
		<-c.hungUp
	}
}

func TestMissingServerIsAnError(t *testing.T) {
	_, proxy := listen(t)
	_, err := Wrapper{Proxy: proxy, Stderr: io.Discard}.Run([]string{"./no-such-server"})
	assert.ErrorContains(t, err, "no-such-server")
}
