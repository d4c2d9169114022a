package proxy

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
)

const (
	// A body up to smallBody is read before it is sent. It then leaves in one
	// write with its head, and can be sent again if a pooled connection is dead.
	smallBody = 32 << 10
	// A body up to interceptedBody is read first if an interceptor may answer without reading it.
	interceptedBody = 64 << 20
)

// showBody arranges for the observer to see the request body before the upstream does.
func (c *call) showBody(out *http.Request, untouched bool) error {
	length := out.ContentLength
	if out.Body == nil || out.Body == http.NoBody || length == 0 && c.in.ContentLength == 0 {
		out.Body = nil
		if out.Header["Content-Length"] != nil {
			out.Body, out.TransferEncoding = http.NoBody, []string{"identity"} // Keeps a length of 0, which may be signed.
		}
		c.requestBody(nil, true)
		return nil
	}
	awaited := out.Header["Expect"] != nil
	if length <= 0 || length > interceptedBody || untouched && (length > smallBody || awaited) {
		// Without this, HTTP/1 closes the request body once the reply begins.
		_ = http.NewResponseController(c.w).EnableFullDuplex()
		c.upload = &upload{watch: &c.watch, body: out.Body, length: length, awaited: awaited}
		out.Body = c.upload
		return nil
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(out.Body, body); err != nil {
		return err
	}
	if out.Trailer != nil {
		_, _ = io.Copy(io.Discard, out.Body) // Trailers arrive with the end of the body.
	}
	c.requestBody(body, true)
	out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	out.Body, _ = out.GetBody()
	out.TransferEncoding = nil
	return nil
}

// closeIfUploading gives up an HTTP/1 connection whose reply overtakes its
// request, since the server could not tell where the next request starts.
func (c *call) closeIfUploading() {
	if c.upload != nil && !c.upload.complete.Load() && c.in.ProtoMajor == 1 {
		c.w.Header().Set("Connection", "close")
	}
}

// upload is a request body that is shown as the transport reads it.
type upload struct {
	watch  *watch
	body   io.Reader
	length int64
	// awaited means that the client sends nothing until it is asked to.
	awaited bool
	// abandoned means that the handler has returned, which the transport may outlive.
	abandoned, complete atomic.Bool

	mu   sync.Mutex
	read int64
}

func (u *upload) Read(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.abandoned.Load() {
		return 0, http.ErrBodyReadAfterClose
	}
	n, err := u.body.Read(p)
	if !u.complete.Load() {
		u.read += int64(n)
		u.complete.Store(errors.Is(err, io.EOF) || n > 0 && u.read == u.length)
		u.watch.requestBody(p[:n], u.complete.Load())
	}
	return n, err
}

// Close leaves the body to the server: closing it here would wait for the client.
func (u *upload) Close() error { return nil }

// showRest shows a request that could not be sent, so that the failed call is still known.
func (u *upload) showRest() {
	if !u.awaited && u.length > 0 && u.length <= interceptedBody {
		_, _ = io.Copy(io.Discard, u)
	}
}
