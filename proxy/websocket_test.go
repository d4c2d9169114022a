package proxy_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/traffic"
)

func echoMessages(mode websocket.CompressionMode) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{CompressionMode: mode, CompressionThreshold: 8})
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		conn.SetReadLimit(-1)
		for {
			kind, message, err := conn.Read(r.Context())
			if err != nil || string(message) == "drop" || conn.Write(r.Context(), kind, message) != nil {
				return
			}
		}
	}
}

func dialSocket(t *testing.T, client *http.Client, address string, mode websocket.CompressionMode) *websocket.Conn {
	conn, response, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPClient: client, CompressionMode: mode, CompressionThreshold: 8})
	require.NoError(t, err)
	require.Equal(t, mode != websocket.CompressionDisabled, response.Header.Get("Sec-Websocket-Extensions") != "")
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

// roundTrip sends one message in fragments, and checks its echo.
func roundTrip(t *testing.T, conn *websocket.Conn, fragments ...string) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	writer, err := conn.Writer(ctx, websocket.MessageText)
	require.NoError(t, err)
	for _, fragment := range fragments {
		_, err = io.WriteString(writer, fragment)
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	_, got, err := conn.Read(ctx)
	require.NoError(t, err)
	require.Equal(t, strings.Join(fragments, ""), string(got))
}

func TestWebSocketMessagesAreRelayedAndSeen(t *testing.T) {
	const event = `{"type": "response.create", "input": "the same words again"}`
	messages := [][]string{{event}, {event}, {"hi"}, {event, " and ", event}, {strings.Repeat(event, 3000)}, {event}}
	for _, mode := range []websocket.CompressionMode{websocket.CompressionDisabled, websocket.CompressionContextTakeover, websocket.CompressionNoContextTakeover} {
		eachWay(t, func(t *testing.T, w way) {
			r, client, address := w.open(t, echoMessages(mode))
			conn := dialSocket(t, client, address, mode)
			var want []string
			for _, fragments := range messages {
				roundTrip(t, conn, fragments...)
				want = append(want, "> "+strings.Join(fragments, ""), "< "+strings.Join(fragments, ""))
			}
			require.NoError(t, conn.Close(websocket.StatusNormalClosure, ""))
			seen := r.next()
			assert.Equal(t, want, seen.messages)
			assert.Equal(t, http.StatusSwitchingProtocols, seen.status)
			assert.NoError(t, seen.err)
			assert.Empty(t, seen.gaps)
		})
	}
}

func TestDroppedWebSocketNamesWhoLeft(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r, client, address := w.open(t, echoMessages(websocket.CompressionDisabled))
		require.NoError(t, dialSocket(t, client, address, websocket.CompressionDisabled).CloseNow())
		assert.ErrorIs(t, r.next().err, traffic.ErrClientGone)

		conn := dialSocket(t, client, address, websocket.CompressionDisabled)
		require.NoError(t, conn.Write(t.Context(), websocket.MessageText, []byte("drop")))
		_, _, err := conn.Read(t.Context())
		require.ErrorIs(t, err, io.EOF)
		_ = conn.CloseNow()
		assert.ErrorIs(t, r.next().err, io.ErrUnexpectedEOF)
	})
}

func TestRefusedWebSocketFailsAtOnce(t *testing.T) {
	_, client, address := ways[1].open(t, http.NotFound)
	_, response, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPClient: client})
	require.Error(t, err)
	assert.Equal(t, http.StatusNotFound, response.StatusCode)
}
