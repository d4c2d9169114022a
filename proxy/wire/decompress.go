package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// ErrTooLarge means that a body decompresses to more than the limit.
var ErrTooLarge = errors.New("the decompressed body exceeds the limit")

// maxZstdWindow is the largest window that zstd's own tools accept by default.
const maxZstdWindow = 128 << 20

var gzipReaders, zstdReaders, brotliReaders sync.Pool

// Decompress undoes a Content-Encoding, yielding at most limit bytes. With an
// error it still returns what could be read, so a cut stream keeps its events.
// A body that is not encoded is returned as it is.
func Decompress(encoding string, body []byte, limit int) ([]byte, error) {
	if encoding == "" || len(body) == 0 {
		return body, nil
	}
	var first error
	for _, coding := range slices.Backward(strings.Split(encoding, ",")) {
		var err error
		if body, err = decode(strings.ToLower(strings.TrimSpace(coding)), body, limit); err != nil && first == nil {
			first = fmt.Errorf("decompressing %s: %w", coding, err)
		}
	}
	return body, first
}

func decode(coding string, body []byte, limit int) ([]byte, error) {
	switch coding {
	case "", "identity":
		return body, nil
	case "gzip", "x-gzip":
		return readPooled(&gzipReaders, func() (*gzip.Reader, error) { return new(gzip.Reader), nil }, body, limit)
	case "br":
		return readPooled(&brotliReaders, func() (*brotli.Reader, error) { return brotli.NewReader(nil), nil }, body, limit)
	case "zstd":
		return readPooled(&zstdReaders, func() (*zstd.Decoder, error) {
			return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		}, body, limit)
	case "deflate":
		// The standard asks for a zlib wrapper, which some servers leave out.
		if r, err := zlib.NewReader(bytes.NewReader(body)); err == nil {
			return readAtMost(r, len(body), limit)
		}
		return readAtMost(flate.NewReader(bytes.NewReader(body)), len(body), limit)
	}
	return nil, errors.ErrUnsupported
}

type resettable interface {
	io.Reader
	Reset(io.Reader) error
}

// readPooled reuses decoders, whose windows cost more to allocate than a reply does to decode.
func readPooled[R resettable](pool *sync.Pool, create func() (R, error), body []byte, limit int) ([]byte, error) {
	r, ok := pool.Get().(R)
	if !ok {
		var err error
		if r, err = create(); err != nil {
			return nil, err
		}
	}
	if err := r.Reset(bytes.NewReader(body)); err != nil {
		return nil, err
	}
	out, err := readAtMost(r, len(body), limit)
	if err == nil {
		pool.Put(r)
	}
	return out, err
}

func readAtMost(r io.Reader, compressed, limit int) ([]byte, error) {
	const usualRatio = 4
	out := bytes.NewBuffer(make([]byte, 0, min(compressed*usualRatio, limit)+bytes.MinRead))
	_, err := out.ReadFrom(io.LimitReader(r, int64(limit)+1))
	if out.Len() > limit {
		return out.Bytes()[:limit], ErrTooLarge
	}
	return out.Bytes(), err
}
