package proxy

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/wirescore/wirescore/proxy/stdio"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// stdioGrace is how long a shutdown waits for a wrapper's last lines. The
// session itself does not need the proxy, and may go on.
const stdioGrace = 250 * time.Millisecond

// serveStdio shows the lines that a wrapper copies from an MCP session.
func (p *Proxy) serveStdio(w http.ResponseWriter, seen *traffic.Request) {
	if seen.Header.Get("Upgrade") != stdio.Protocol {
		refuse(w, http.StatusUpgradeRequired, "this address is for `wirescore mcp`, of the same version as the proxy")
		return
	}
	conn, lines, err := takeOver(w, http.Header{"Connection": {"Upgrade"}, "Upgrade": {stdio.Protocol}})
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(p.draining, func() { time.AfterFunc(stdioGrace, func() { _ = conn.Close() }) })()

	p.stats.stdioSessions.Add(1)
	seen.Stdio, seen.Header = true, http.Header{}
	watched := watch{proxy: p}
	watched.begin(seen)
	watched.requestBody(nil, true)
	for sameClock := IsLoopback(seen.Client); ; {
		line, err := stdio.ReadLine(lines)
		switch {
		case errors.Is(err, io.EOF):
			watched.end(nil)
			return
		case err != nil:
			watched.end(err)
			return
		case line.Kind == stdio.Lost:
			watched.gap(step.CaptureTruncated)
		case sameClock:
			watched.message(line.Kind == stdio.FromClient, line.Text, line.At)
		default:
			watched.message(line.Kind == stdio.FromClient, line.Text, time.Now())
		}
	}
}
