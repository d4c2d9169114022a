package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/wirescore/wirescore/proxy/internal/websocket"
	"github.com/wirescore/wirescore/proxy/traffic"
)

// switchProtocols relays both directions untouched after a 101 response, and
// reads a WebSocket's messages from a copy.
func (c *call) switchProtocols(response *http.Response) {
	defer response.Body.Close()
	far, ok := response.Body.(io.ReadWriteCloser)
	if !ok || c.in.Header["Upgrade"] == nil {
		c.fail(c.in.Host, errors.New("it switched protocols unasked"))
		return
	}
	c.response(response.StatusCode, response.Header)
	near, buffered, err := takeOver(c.w, response.Header)
	if err != nil {
		c.abort(traffic.ErrClientGone)
	}
	defer context.AfterFunc(c.proxy.alive, func() { _ = far.Close() })()
	if !strings.EqualFold(response.Header.Get("Upgrade"), "websocket") {
		_, err := splice(near, buffered, far, io.Discard, io.Discard)
		c.end(err)
		return
	}
	sent, received := c.messageReader(true), c.messageReader(false)
	clientLeft, _ := splice(near, buffered, far, sent, received)
	switch {
	case sent.Closed() || received.Closed():
		c.end(nil)
	case c.proxy.alive.Err() != nil:
		c.end(errShutdown)
	case clientLeft:
		c.end(traffic.ErrClientGone)
	default:
		c.end(io.ErrUnexpectedEOF)
	}
}

func (c *call) messageReader(fromClient bool) *websocket.Reader {
	return &websocket.Reader{
		Limit:   traffic.MaxMessage,
		Message: func(payload []byte) { c.message(fromClient, payload, time.Now()) },
		Gap:     c.gap,
	}
}

// takeOver answers 101, and returns the client's connection with a reader for it.
func takeOver(w http.ResponseWriter, header http.Header) (io.WriteCloser, io.Reader, error) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, nil, err
	}
	// The buffer keeps the first error for Flush.
	_, _ = fmt.Fprint(buffered, "HTTP/1.1 101 Switching Protocols\r\n")
	_ = header.Write(buffered)
	_, _ = buffered.WriteString("\r\n")
	if err := buffered.Flush(); err != nil {
		return nil, nil, errors.Join(err, conn.Close())
	}
	return conn, buffered.Reader, nil
}

// splice copies both ways, showing each piece first, and closes both ends. One
// side's clean end is passed on, and the other may still finish.
func splice(near io.WriteCloser, fromNear io.Reader, far io.ReadWriteCloser, sent, received io.Writer) (nearEndedFirst bool, err error) {
	type ending struct {
		near bool
		err  error
	}
	endings := make(chan ending, 2)
	closeBoth := func() { _, _ = near.Close(), far.Close() }
	defer closeBoth()
	pour := func(to io.Writer, from io.Reader, isNear bool) {
		buffer, _ := bulkBuffers.Get().(*[]byte)
		defer bulkBuffers.Put(buffer)
		_, err := io.CopyBuffer(struct{ io.Writer }{to}, from, *buffer)
		endings <- ending{isNear, err}
		if err != nil || closeWrite(to) != nil {
			closeBoth()
		}
	}
	go pour(far, io.TeeReader(fromNear, sent), true)
	pour(near, io.TeeReader(far, received), false)
	first, _ := <-endings, <-endings
	return first.near, first.err
}
