package stitch

import (
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// largestPooled keeps one huge body from staying in memory.
const largestPooled = 2 << 20

// Requests and replies differ in size by orders of magnitude, and replies are
// held far longer, so each kind has its own buffers.
var requestBuffers, replyBuffers sync.Pool

// capture holds a body up to a limit.
type capture struct {
	pool   *sync.Pool
	limit  int
	buffer *[]byte
	// size counts the bytes that were shown, kept or not.
	size int64
}

func (c *capture) write(chunk []byte, expected int64) {
	if c.buffer == nil {
		if c.buffer, _ = c.pool.Get().(*[]byte); c.buffer == nil {
			c.buffer = new([]byte)
		}
		// A declared length is a hint, not a claim on memory.
		*c.buffer = slices.Grow((*c.buffer)[:0], int(min(max(expected, 0), largestPooled)))
	}
	c.size += int64(len(chunk))
	*c.buffer = append(*c.buffer, chunk[:min(len(chunk), c.limit-len(*c.buffer))]...)
}

// content returns the decompressed body, valid until release, and what is missing from it.
func (c *capture) content(header http.Header) ([]byte, step.Capture) {
	if c.buffer == nil {
		return nil, ""
	}
	body, err := wire.Decompress(header.Get("Content-Encoding"), *c.buffer, c.limit)
	switch {
	case c.size > int64(c.limit) || errors.Is(err, wire.ErrTooLarge):
		return body, step.CaptureTruncated
	case err != nil && len(body) == 0:
		return nil, step.CaptureUndecodable
	}
	return body, ""
}

func (c *capture) release() {
	if c.buffer != nil && cap(*c.buffer) <= largestPooled {
		c.pool.Put(c.buffer)
	}
	c.buffer = nil
}
