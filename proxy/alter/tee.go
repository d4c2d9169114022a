package alter

import (
	"io"
	"net/http"
	"sync"

	"github.com/wirescore/wirescore/proxy/wire"
)

// Tee tells began of each response of next, whose body then keeps what is read of it. The reply is not held up.
func Tee(next http.RoundTripper, began func(*http.Response, *KeptBody)) http.RoundTripper {
	return RoundTrip(func(req *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		kept := &KeptBody{ReadCloser: resp.Body, encoding: resp.Header.Get("Content-Encoding")}
		began(resp, kept)
		resp.Body = kept
		return resp, nil
	})
}

// KeptBody keeps what is read of a reply.
type KeptBody struct {
	io.ReadCloser
	// Closed, if set before the first read, is called when the body is closed.
	Closed   func()
	encoding string
	mu       sync.Mutex
	kept     []byte
}

func (b *KeptBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.kept = append(b.kept, p[:min(n, MaxBody-len(b.kept))]...)
	return n, err
}

// Close implements [io.Closer].
func (b *KeptBody) Close() error {
	if b.Closed != nil {
		b.Closed()
	}
	return b.ReadCloser.Close()
}

// Bytes gives what has been read so far, decompressed.
func (b *KeptBody) Bytes() []byte {
	b.mu.Lock()
	kept := b.kept
	b.mu.Unlock()
	body, _ := wire.Decompress(b.encoding, kept, MaxBody) // a stream under way has no end yet
	return body
}
