package proxy_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

func TestBothEndsSeeWhatTheyWouldWithoutTheProxy(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(writer, "data: hello\n\n")
	require.NoError(t, writer.Close())
	replies := map[string]http.HandlerFunc{
		"gzip": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			w.Header()["Set-Cookie"] = []string{"a=1", "b=2"}
			_, _ = w.Write(zipped.Bytes())
		},
		"chunked":      func(w http.ResponseWriter, _ *http.Request) { send(w, "<html>") },
		"empty":        func(http.ResponseWriter, *http.Request) {},
		"no content":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) },
		"not modified": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotModified) },
		"error":        func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "slow down", http.StatusTooManyRequests) },
	}
	headers := []http.Header{
		{"User-Agent": nil},
		{"Accept-Encoding": {"br, zstd"}, "X-Forwarded-For": {"a"}, "Forwarded": {"for=b"}, "X-Twice": {"1", "2"}, "Te": {"trailers"}},
	}
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t)
		arrived := make(chan []any, 1)
		server := r.upstream(w.secure, func(w http.ResponseWriter, r *http.Request) {
			arrived <- []any{r.Proto, r.Method, r.Host, r.RequestURI, r.Header, r.ContentLength, readAll(t, r.Body)}
			w.Header()["Date"], w.Header()["Content-Type"] = nil, nil
			replies[r.Header.Get("Reply")](w, r)
		})
		relayed, address := w.reach(r, server.URL)
		direct := r.directClient(w.http2)
		for reply := range replies {
			for method, body := range map[string]string{"GET": "", "HEAD": "", "DELETE": "", "PUT": "", "POST": "{\"a\": \"\xff\"}"} {
				for _, header := range headers {
					exchange := func(client *http.Client, address string) []any {
						request := newRequest(t, method, address+"/model/a%3Ab%2Fc//../d?x=1;y=%zz&key", strings.NewReader(body))
						request.Header = header.Clone()
						request.Header.Set("Reply", reply)
						response, text := do(t, client, request)
						return append(await(t, arrived), response.Proto, response.Status, response.Header, response.ContentLength, text)
					}
					want := exchange(direct, server.URL)
					require.Equal(t, want, exchange(relayed, address), "%s with a %s reply", method, reply)
					seen := r.next()
					assert.Equal(t, []any{body, want[len(want)-1], 1, nil}, []any{string(seen.sent), string(seen.received), seen.requestEnds, seen.err})
				}
			}
		}
	})
}

func TestHopHeadersStayBehind(t *testing.T) {
	r := newRig(t)
	arrived := make(chan http.Header, 1)
	server := r.upstream(false, func(_ http.ResponseWriter, r *http.Request) { arrived <- r.Header })
	r.dial("DELETE " + server.URL + " HTTP/1.1\r\nHost: h\r\nConnection: X-Hop, Upgrade, HTTP2-Settings\r\nX-Hop: 1\r\n" +
		"Upgrade: h2c\r\nHTTP2-Settings: AA\r\nProxy-Connection: keep-alive\r\nContent-Length: 0\r\n\r\n")
	assert.Equal(t, http.Header{"Content-Length": {"0"}}, await(t, arrived))
}

func TestEachEventArrivesBeforeTheNextIsSent(t *testing.T) {
	events := []string{"data: 1\n\n", "data: " + strings.Repeat("2", 4088) + "\n\n", "data: " + strings.Repeat("3", 70_000) + "\n\n", "half an ev"}
	for _, kind := range []string{"text/event-stream", "application/x-ndjson", "application/json"} {
		t.Run(kind, func(t *testing.T) {
			eachWay(t, func(t *testing.T, w way) {
				received := make(chan bool)
				r, client, address := w.open(t, func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", kind)
					send(w, "")
					for _, event := range events {
						await(t, received)
						send(w, event)
					}
					await(t, received)
				})
				response := begin(t, client, newRequest(t, http.MethodGet, address, nil))
				for _, event := range events {
					received <- true
					expect(t, response.Body, event)
				}
				received <- true
				assert.Empty(t, readAll(t, response.Body))
				assert.Equal(t, strings.Join(events, ""), string(r.next().received))
			})
		})
	}
}

func TestBurstsOfInstantStreamsArriveWholeOnFewConnections(t *testing.T) {
	const workers, rounds, events = 8, 20, 30
	eachWay(t, func(t *testing.T, w way) {
		r, client, address := w.open(t, func(w http.ResponseWriter, r *http.Request) {
			body := readAll(t, r.Body)
			for range events {
				send(w, body[:8])
			}
		})
		var all sync.WaitGroup
		for worker := range workers {
			all.Go(func() {
				for round := range rounds {
					mark := fmt.Sprintf("%04d%04d", worker, round)
					_, got := do(t, client, newRequest(t, http.MethodPost, address, strings.NewReader(mark+strings.Repeat(" ", round*3000))))
					assert.Equal(t, strings.Repeat(mark, events), got)
				}
			})
		}
		all.Wait()
		assert.Len(t, r.ended, workers*rounds, "an exchange ends before its client has the whole reply")
		assert.Less(t, r.upstreamDialled.Load(), int64(workers*rounds/2))
	})
}

func TestLargeBodiesPassIntact(t *testing.T) {
	body := make([]byte, 20<<20)
	_, _ = rand.Read(body)
	eachWay(t, func(t *testing.T, w way) {
		r, client, address := w.open(t, echo)
		_, got := do(t, client, newRequest(t, http.MethodPost, address, bytes.NewReader(body)))
		seen := r.next()
		assert.True(t, got == string(body) && bytes.Equal(seen.sent, body) && bytes.Equal(seen.received, body))
		assert.Equal(t, 1, seen.requestEnds)
	})
}

func TestRequestAndReplyStreamAtOnce(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r, client, address := w.open(t, func(w http.ResponseWriter, r *http.Request) {
			_ = http.NewResponseController(w).EnableFullDuplex()
			expect(t, r.Body, "ping")
			send(w, "pong")
			send(w, readAll(t, r.Body))
		})
		body, feed := io.Pipe()
		go func() { _, _ = io.WriteString(feed, "ping") }()
		response := begin(t, client, newRequest(t, http.MethodPost, address, body))
		expect(t, response.Body, "pong")
		_, _ = io.WriteString(feed, "more")
		require.NoError(t, feed.Close())
		assert.Equal(t, "more", readAll(t, response.Body))
		assert.Equal(t, "pingmore", string(r.next().sent))
	})
}

func TestTrailersPassBothWays(t *testing.T) {
	for _, announced := range []bool{true, false} {
		eachWay(t, func(t *testing.T, w way) {
			_, client, address := w.open(t, func(w http.ResponseWriter, r *http.Request) {
				name := http.TrailerPrefix + "Reply-Sum"
				if announced {
					name = "Reply-Sum"
					w.Header().Set("Trailer", name)
				}
				send(w, readAll(t, r.Body))
				w.Header().Set(name, r.Trailer.Get("Request-Sum"))
			})
			request := newRequest(t, http.MethodPost, address, io.MultiReader(strings.NewReader("body")))
			request.Trailer = http.Header{"Request-Sum": {"7"}}
			response, body := do(t, client, request)
			assert.Equal(t, "body", body)
			assert.Equal(t, http.Header{"Reply-Sum": {"7"}}, response.Trailer)
		})
	}
}

func TestInterimResponses(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		_, client, address := w.open(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/refuse" {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			body := readAll(t, r.Body)
			w.WriteHeader(http.StatusEarlyHints)
			send(w, body)
		})
		for path, want := range map[string][]int{"/accept": {100, 103, 200}, "/refuse": {403}} {
			if w.http2 && path == "/refuse" {
				want = []int{100, 403} // Go's HTTP/2 server hides Expect, and answers it itself.
			}
			var statuses []int
			request := newRequest(t, http.MethodPost, address+path, strings.NewReader("body"))
			request.Header.Set("Expect", "100-continue")
			response, _ := do(t, client, request.WithContext(httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{
				Got1xxResponse: func(status int, _ textproto.MIMEHeader) error { statuses = append(statuses, status); return nil },
			})))
			assert.Equal(t, want, append(statuses, response.StatusCode))
		}
	})
}

func TestSignedAWSRequestsSurvive(t *testing.T) {
	sign := func(r *http.Request, body string) string {
		assert.NoError(t, v4.NewSigner().SignHTTP(t.Context(), aws.Credentials{AccessKeyID: "id", SecretAccessKey: "secret"},
			r, fmt.Sprintf("%x", sha256.Sum256([]byte(body))), "bedrock", "us-east-1", time.Unix(1e9, 0)))
		return r.Header.Get("Authorization")
	}
	for _, w := range ways[:3] {
		_, client, address := w.open(t, func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Authorization")
			send(w, sign(r, readAll(t, r.Body)))
		})
		const body = `{"messages": []}`
		request := newRequest(t, http.MethodPost, address+"/model/arn%3Aaws%2Fclaude-v1%3A0/converse?b=%20&a=1", strings.NewReader(body))
		request.Header.Set("Accept-Encoding", "identity")
		signature := sign(request, body)
		_, recomputed := do(t, client, request)
		assert.Contains(t, signature, "accept-encoding;content-length;host")
		assert.Equal(t, signature, recomputed, w.name)
	}
}

func TestHangUpCancelsTheUpstream(t *testing.T) {
	for _, midStream := range []bool{false, true} {
		eachWay(t, func(t *testing.T, w way) {
			ctx, hangUp := context.WithCancel(t.Context())
			defer hangUp()
			cancelled := make(chan bool, 1)
			r, client, address := w.open(t, func(w http.ResponseWriter, r *http.Request) {
				if readAll(t, r.Body); midStream {
					send(w, "first")
				} else {
					hangUp()
				}
				await(t, r.Context().Done())
				cancelled <- true
				panic(http.ErrAbortHandler) // Returning would finish the reply, in a race with the closing connection.
			})
			if response, err := client.Do(newRequest(t, http.MethodPost, address, strings.NewReader("{}")).WithContext(ctx)); midStream {
				require.NoError(t, err)
				expect(t, response.Body, "first")
				hangUp()
			}
			await(t, cancelled)
			assert.ErrorIs(t, r.next().err, traffic.ErrClientGone)
			assert.Zero(t, r.Stats().UpstreamFailed.Count)
		})
	}
}

func TestCutUpstreamNeverLooksComplete(t *testing.T) {
	for _, length := range [][]string{nil, {"100"}} {
		eachWay(t, func(t *testing.T, w way) {
			received := make(chan bool)
			r, client, address := w.open(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header()["Content-Length"] = length
				send(w, "first")
				await(t, received)
				panic(http.ErrAbortHandler)
			})
			response := begin(t, client, newRequest(t, http.MethodGet, address, nil))
			expect(t, response.Body, "first")
			close(received)
			_, err := io.ReadAll(response.Body)
			require.Error(t, err)
			seen := r.next()
			require.Error(t, seen.err)
			assert.NotErrorIs(t, seen.err, traffic.ErrClientGone)
		})
	}
}

func TestUnreachableUpstreamIsABadGateway(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t)
		absent := url.URL{Scheme: "http", Host: freeport.Address()}
		if w.secure {
			absent.Scheme = "https"
		}
		client, address := w.reach(r, absent.String())
		body := strings.Repeat("x", 300_000)
		response, text := do(t, client, newRequest(t, http.MethodPost, address+"/?key=secret", strings.NewReader(body)))
		assert.Equal(t, http.StatusBadGateway, response.StatusCode)
		seen, failed := r.next(), r.Stats().UpstreamFailed
		require.Error(t, seen.err)
		assert.Len(t, seen.sent, len(body))
		assert.Equal(t, []string{absent.Host}, failed.Hosts)
		assert.NotContains(t, text+seen.err.Error()+failed.LastError, "secret")
	})
}

type brokenExchange struct{ *record }

func (brokenExchange) ResponseBody([]byte, time.Time) { panic("decoder bug") }

func TestPanickingObserverCostsOnlyTheCapture(t *testing.T) {
	ended := make(chan *record, 1)
	r, client, address := ways[1].open(t, echo, func(o *proxy.Options) {
		o.Observer = observerFunc(func(seen *traffic.Request) traffic.Exchange {
			if seen.URL.Path == "/early" {
				panic("decoder bug")
			}
			return brokenExchange{&record{ended: ended}}
		})
	})
	body := strings.Repeat("x", 100_000)
	for _, path := range []string{"/early", "/late"} {
		_, got := do(t, client, newRequest(t, http.MethodPost, address+path, strings.NewReader(body)))
		assert.Equal(t, body, got)
	}
	assert.Equal(t, []step.Capture{step.CaptureUndecodable}, await(t, ended).gaps)
	assert.EqualValues(t, 2, r.Stats().CaptureFaults)
}
