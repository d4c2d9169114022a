package proxy

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"

	"github.com/wirescore/wirescore/proxy/traffic"
)

// A stream holds its buffer for as long as it is open, so it gets a small one.
var (
	streamBuffers = sync.Pool{New: func() any { return new(make([]byte, 4<<10)) }}
	bulkBuffers   = sync.Pool{New: func() any { return new(make([]byte, 32<<10)) }}
)

// reply passes a response on, each piece as soon as it arrives.
func (c *call) reply(response *http.Response, untouched bool) {
	defer response.Body.Close()
	removeHopHeaders(response.Header)
	c.response(response.StatusCode, response.Header)

	header := c.w.Header()
	// A key without a value keeps the server from making one up.
	header["Date"], header["Content-Type"], header["Content-Length"] = nil, nil, nil
	if len(response.Trailer) > 0 {
		header["Trailer"] = []string{strings.Join(slices.Sorted(maps.Keys(response.Trailer)), ", ")}
		if c.in.ProtoMajor == 1 {
			response.Header = response.Header.Clone()
			delete(response.Header, "Content-Length") // HTTP/1 has trailers only after chunks.
		}
	}
	c.closeIfUploading()
	c.writeHeader(response.StatusCode, response.Header)
	c.unflushed = true

	if err := c.copyBody(response, untouched); err != nil {
		err = c.blame(err)
		c.end(err)
		c.flush()
		c.abort(err)
	}
	for name, values := range response.Trailer {
		delete(header, name)
		header[http.TrailerPrefix+name] = values
	}
}

func (c *call) writeHeader(status int, header http.Header) {
	maps.Copy(c.w.Header(), header)
	c.w.WriteHeader(status)
}

// copyBody flushes whenever it may have to wait for the upstream. Over HTTP/1
// the link says when that is, so events that arrived together leave together.
func (c *call) copyBody(response *http.Response, untouched bool) error {
	if response.Body == http.NoBody {
		c.end(nil)
		return nil
	}
	linked := untouched && response.ProtoMajor == 1 && c.link != nil
	if linked {
		c.link.reader.Store(c)
		defer c.releaseLink(nil)
	} else if response.ContentLength < 0 || response.ContentLength == 0 && !untouched {
		c.flush() // An interceptor may have left the length unset.
	}
	pool := &bulkBuffers
	if kind := response.Header.Get("Content-Type"); strings.Contains(kind, "event") || strings.Contains(kind, "ndjson") {
		pool = &streamBuffers
	}
	buffer, _ := pool.Get().(*[]byte)
	defer pool.Put(buffer)

	for total := int64(0); ; {
		n, err := response.Body.Read(*buffer)
		total += int64(n)
		ended := errors.Is(err, io.EOF)
		if ended && c.endedEarly(response, total) {
			ended, err = false, io.ErrUnexpectedEOF
		}
		whole := ended || n > 0 && total == response.ContentLength
		// The exchange ends before the client has it all, and so before its next request begins.
		c.responseBody((*buffer)[:n], whole)
		if n > 0 {
			c.unflushed = true
			if _, err := c.w.Write((*buffer)[:n]); err != nil {
				return traffic.ErrClientGone
			}
		}
		switch {
		case ended:
			return nil
		case err != nil:
			return err
		case !linked && !whole:
			c.flush()
		}
	}
}

// endedEarly tells a cut from a clean end. An upstream may end a stream
// cleanly just because the shutdown hung up on it.
func (c *call) endedEarly(response *http.Response, total int64) bool {
	if response.ContentLength < 0 {
		return c.proxy.alive.Err() != nil
	}
	return total < response.ContentLength && c.in.Method != http.MethodHead
}

func (c *call) flush() {
	if flusher, ok := c.w.(http.Flusher); ok && c.unflushed {
		c.unflushed = false
		flusher.Flush() // A failure cancels the request's context.
	}
}

func (c *call) gotConn(info httptrace.GotConnInfo) {
	c.interimMu.Lock()
	defer c.interimMu.Unlock()
	if !c.answered {
		c.link, _ = beneathTLS(info.Conn).(*link)
	}
}

// releaseLink runs before the transport reads from the connection again.
func (c *call) releaseLink(error) {
	c.interimMu.Lock()
	defer c.interimMu.Unlock()
	if c.link != nil {
		c.link.reader.CompareAndSwap(c, nil)
	}
}
