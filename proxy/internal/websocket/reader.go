// Package websocket reads messages from a copy of one direction of a WebSocket
// (RFC 6455, with RFC 7692's compression). Libraries only play an endpoint:
// they answer pings, and fail the connection at what they dislike.
package websocket

import (
	"bytes"
	"encoding/binary"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/wirescore/wirescore/step"
)

const (
	finalBit      = 0x80
	compressedBit = 0x40
	reservedBits  = 0x30
	maskedBit     = 0x80

	opContinuation = 0x0
	opBinary       = 0x2
	opClose        = 0x8

	windowSize = 32 << 10
	// deflateTail is the flush marker that senders strip, then an empty final block.
	deflateTail = "\x00\x00\xff\xff\x01\x00\x00\xff\xff"
)

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// Reader is written the bytes of a connection, split anywhere, and never fails.
type Reader struct {
	// Limit is the size of the largest message, compressed or not.
	Limit int
	// Message gets each text or binary message, which is valid during the call.
	Message func(payload []byte)
	// Gap is called for a message that is lost. If it was compressed or
	// malformed, all that follow are lost with it.
	Gap func(step.Capture)

	head      []byte // of the current frame
	remaining uint64 // of its payload
	offset    int    // into its payload

	message                    []byte
	open, compressed, skipping bool
	// window is the end of the messages so far. A sender without context
	// takeover never refers to it, so the negotiated terms need not be known.
	window       []byte
	closed, lost bool
}

// Closed reports whether a close frame was seen.
func (r *Reader) Closed() bool { return r.closed }

// Write takes the next bytes of the connection.
func (r *Reader) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0 && !r.lost; {
		if missing := r.headSize() - len(r.head); missing > 0 {
			n := min(missing, len(rest))
			r.head, rest = append(r.head, rest[:n]...), rest[n:]
			if len(r.head) < r.headSize() {
				continue
			}
			r.beginFrame()
		}
		n := min(r.remaining, uint64(len(rest)))
		r.addPayload(rest[:n])
		r.remaining, rest = r.remaining-n, rest[n:]
		if r.remaining == 0 {
			r.endFrame()
		}
	}
	return len(p), nil
}

// headSize is the size of the frame's head, as far as its first bytes tell.
func (r *Reader) headSize() int {
	size := 2
	if len(r.head) < size {
		return size
	}
	switch r.head[1] &^ maskedBit {
	case 126:
		size += 2
	case 127:
		size += 8
	}
	if r.head[1]&maskedBit != 0 {
		size += 4
	}
	return size
}

func (r *Reader) opcode() byte    { return r.head[0] & 0x0f }
func (r *Reader) isControl() bool { return r.opcode() >= opClose }

func (r *Reader) beginFrame() {
	r.offset, r.remaining = 0, uint64(r.head[1]&^maskedBit)
	switch r.remaining {
	case 126:
		r.remaining = uint64(binary.BigEndian.Uint16(r.head[2:]))
	case 127:
		r.remaining = binary.BigEndian.Uint64(r.head[2:])
	}
	switch op := r.opcode(); {
	case r.isControl():
		r.closed = r.closed || op == opClose
	case op > opBinary || r.head[0]&reservedBits != 0 || r.open != (op == opContinuation):
		r.lose(step.CaptureUndecodable)
	case op != opContinuation:
		r.open, r.compressed, r.skipping = true, r.head[0]&compressedBit != 0, false
	}
}

func (r *Reader) addPayload(p []byte) {
	switch {
	case r.lost || r.skipping || r.isControl():
	case len(r.message)+len(p) <= r.Limit:
		r.message = append(r.message, p...)
		if r.head[1]&maskedBit != 0 {
			mask, added := r.head[len(r.head)-4:], r.message[len(r.message)-len(p):]
			for i := range added {
				added[i] ^= mask[(r.offset+i)&3]
			}
			r.offset += len(p)
		}
	case r.compressed:
		r.lose(step.CaptureTruncated)
	default:
		r.skipping, r.message = true, nil
		r.Gap(step.CaptureTruncated)
	}
}

func (r *Reader) endFrame() {
	if !r.lost && !r.isControl() && r.head[0]&finalBit != 0 {
		if r.compressed {
			r.inflate()
		} else if !r.skipping {
			r.Message(r.message)
		}
		r.open, r.message = false, r.message[:0]
		if cap(r.message) > windowSize {
			r.message = nil
		}
	}
	r.head = r.head[:0]
}

func (r *Reader) inflate() {
	inflater, _ := inflaters.Get().(interface {
		io.Reader
		flate.Resetter
	})
	defer inflaters.Put(inflater)
	_ = inflater.Reset(bytes.NewReader(append(r.message, deflateTail...)), r.window) // It has no way to fail.
	plain, err := io.ReadAll(io.LimitReader(inflater, int64(r.Limit)+1))
	switch {
	case err != nil:
		r.lose(step.CaptureUndecodable)
	case len(plain) > r.Limit:
		r.lose(step.CaptureTruncated)
	default:
		r.window = append(r.window, plain[max(0, len(plain)-windowSize):]...)
		r.window = r.window[max(0, len(r.window)-windowSize):]
		r.Message(plain)
	}
}

func (r *Reader) lose(kind step.Capture) {
	r.lost, r.message, r.window = true, nil, nil
	r.Gap(kind)
}
