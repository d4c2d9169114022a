package proxy

import (
	"crypto/tls"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

const maxTalliedHosts = 16

// Stats count what a proxy has met since it started.
type Stats struct {
	// Requests were relayed or answered by an interceptor.
	Requests int64
	// StdioSessions came from wrapped MCP servers.
	StdioSessions int64
	// Connections are open now.
	Connections int
	// Rejected are TLS handshakes that the client broke off: as a rule, it does not trust the CA.
	Rejected Tally
	// Abandoned are TLS connections that closed without a request. Node leaves
	// these when it does not trust the CA, but so does any client's spare connection.
	Abandoned Tally
	// Tunnelled are connections that passed unopened.
	Tunnelled Tally
	// UpstreamUntrusted are requests whose host had a certificate that failed the check.
	UpstreamUntrusted Tally
	// UpstreamFailed are other requests that got no response.
	UpstreamFailed Tally
	// Denied are requests with a wrong token, or from a browser.
	Denied int64
	// OverLimit are connections beyond Config.MaxConnections.
	OverLimit int64
	// CaptureFaults are exchanges whose observer panicked.
	CaptureFaults int64
	// CaptureGaps are places where WebSocket messages or stdio lines were passed on but not shown.
	CaptureGaps int64
}

// Tally counts one kind of event.
type Tally struct {
	Count int64
	// Hosts are the first 16 that it happened with.
	Hosts []string
	// LastError is empty if the event is no error.
	LastError string
}

type counters struct {
	requests, stdioSessions, denied, overLimit, captureFaults, captureGaps atomic.Int64

	mu                                                sync.Mutex
	rejected, abandoned, tunnelled, untrusted, failed Tally
}

func (c *counters) note(tally *Tally, host string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	tally.Count++
	if len(tally.Hosts) < maxTalliedHosts && !slices.Contains(tally.Hosts, host) {
		tally.Hosts = slices.Concat(tally.Hosts, []string{host}) // Earlier Stats keep their own.
	}
	if err != nil {
		tally.LastError = err.Error()
	}
}

func (c *counters) noteUpstream(host string, err error) {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		c.note(&c.untrusted, host, err)
	} else {
		c.note(&c.failed, host, err)
	}
}

// Stats returns the counts so far.
func (p *Proxy) Stats() Stats {
	c := &p.stats
	c.mu.Lock()
	defer c.mu.Unlock()
	return Stats{
		Requests:          c.requests.Load(),
		StdioSessions:     c.stdioSessions.Load(),
		Connections:       p.clients.count(),
		Rejected:          c.rejected,
		Abandoned:         c.abandoned,
		Tunnelled:         c.tunnelled,
		UpstreamUntrusted: c.untrusted,
		UpstreamFailed:    c.failed,
		Denied:            c.denied.Load(),
		OverLimit:         c.overLimit.Load(),
		CaptureFaults:     c.captureFaults.Load(),
		CaptureGaps:       c.captureGaps.Load(),
	}
}
