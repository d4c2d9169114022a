package proxy_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/traffic"
)

// shutDown begins a shutdown, and returns when it has closed a silent connection.
func shutDown(t *testing.T, r *rig) <-chan error {
	silent := r.dial(connectTo("silent.invalid:443"))
	expect(t, silent, established)
	done := make(chan error, 1)
	go func() { done <- r.Shutdown(t.Context()) }()
	assert.Empty(t, readAll(t, silent))
	return done
}

func TestShutdownLetsStreamsFinish(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		resume := make(chan bool)
		r, client, address := w.open(t, func(w http.ResponseWriter, _ *http.Request) {
			send(w, "first")
			await(t, resume)
			send(w, "last")
		})
		response := begin(t, client, newRequest(t, http.MethodGet, address, nil))
		done := shutDown(t, r)
		assert.Empty(t, done)
		close(resume)
		assert.Equal(t, "firstlast", readAll(t, response.Body))
		require.NoError(t, await(t, done))
		assert.NoError(t, r.next().err)
		_, err := client.Get(address)
		assert.Error(t, err, "an open tunnel takes no more requests")
	})
}

func TestShutdownWaitsForWebSockets(t *testing.T) {
	r, client, address := ways[1].open(t, echoMessages(websocket.CompressionDisabled))
	conn := dialSocket(t, client, address, websocket.CompressionDisabled)
	done := shutDown(t, r)
	roundTrip(t, conn, "still here")
	assert.Empty(t, done)
	require.NoError(t, conn.Close(websocket.StatusNormalClosure, ""))
	assert.NoError(t, await(t, done))
}

// An agent that distrusts the CA exits at once, so its answer races the shutdown.
func TestShutdownHearsHowAHandshakeEnds(t *testing.T) {
	for name, verdict := range map[string]error{"rejected": errors.New("unknown authority"), "abandoned": nil} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, answering(http.StatusOK, mocked))
			conn := r.dial(connectTo("model.invalid:443"))
			expect(t, conn, established)
			var done <-chan error
			_ = tls.Client(conn, &tls.Config{RootCAs: r.ca.Pool(), ServerName: "model.invalid", VerifyConnection: func(tls.ConnectionState) error {
				done = shutDown(t, r)
				return verdict
			}}).Handshake()
			require.NoError(t, await(t, done))
			tallies := map[string]proxy.Tally{"rejected": r.Stats().Rejected, "abandoned": r.Stats().Abandoned}
			assert.Equal(t, []string{"model.invalid"}, tallies[name].Hosts)
			assert.EqualValues(t, 1, r.Stats().Rejected.Count+r.Stats().Abandoned.Count)
		})
	}
}

func TestShutdownOutOfTimeCutsAndEndsEverything(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r, client, address := w.open(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/socket" {
				echoMessages(websocket.CompressionDisabled)(w, r)
				return
			}
			send(w, "first")
			await(t, r.Context().Done())
		})
		response := begin(t, client, newRequest(t, http.MethodGet, address, nil))
		dialSocket(t, client, address+"/socket", websocket.CompressionDisabled)
		expired, cancel := context.WithCancel(t.Context())
		cancel()
		require.ErrorIs(t, r.Shutdown(expired), context.Canceled)
		require.Len(t, r.ended, 2)
		for range 2 {
			err := r.next().err
			require.Error(t, err)
			assert.NotErrorIs(t, err, traffic.ErrClientGone)
		}
		_, err := io.ReadAll(response.Body)
		assert.Error(t, err)
	})
}

func TestConnectionLimit(t *testing.T) {
	r, client, address := ways[0].open(t, sayOK, func(o *proxy.Options) { o.Config.MaxConnections = 1 })
	holder := r.dial(connectTo("held.invalid:443"))
	expect(t, holder, established)
	response, body := get(t, client, address)
	assert.Equal(t, http.StatusServiceUnavailable, response.StatusCode)
	assert.Contains(t, body, "max_connections")
	assert.EqualValues(t, 1, r.Stats().OverLimit)

	require.NoError(t, holder.Close())
	require.Eventually(t, func() bool { return r.Stats().Connections == 0 }, patience, time.Millisecond)
	_, body = get(t, client, address)
	assert.Equal(t, "ok", body)
}
