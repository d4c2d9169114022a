// Package stdio wraps an MCP server that speaks on its standard streams, and
// copies the lines of its session to the proxy.
package stdio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/wirescore/wirescore/proxy/traffic"
)

const (
	// Scheme is the scheme of a session's URL, whose host is the server's name.
	Scheme = "stdio"
	// Protocol is what the wrapper's connection is upgraded to: a series of
	// lines, each as its kind, time and length, then its text.
	Protocol = "wirescore-stdio/1"

	headSize = 1 + 8 + 4
)

// Kind says where a line came from.
type Kind byte

// The kinds of lines.
const (
	FromClient Kind = '>'
	FromServer Kind = '<'
	// Lost stands for lines that were passed on but could not be copied.
	Lost Kind = '!'
)

// Line is one line of a session, without its ending.
type Line struct {
	Kind Kind
	At   time.Time
	Text []byte
}

func (l Line) appendTo(b []byte) []byte {
	b = append(b, byte(l.Kind))
	b = binary.BigEndian.AppendUint64(b, uint64(l.At.UnixNano()))
	b = binary.BigEndian.AppendUint32(b, uint32(len(l.Text)))
	return append(b, l.Text...)
}

// ReadLine reads what a wrapper sent. The error is io.EOF only between lines.
func ReadLine(r io.Reader) (Line, error) {
	var head [headSize]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return Line{}, err
	}
	kind, size := Kind(head[0]), binary.BigEndian.Uint32(head[9:])
	if kind != FromClient && kind != FromServer && kind != Lost || size > traffic.MaxMessage {
		return Line{}, fmt.Errorf("a stdio line of kind %q and %d bytes is not part of %s", kind, size, Protocol)
	}
	line := Line{Kind: kind, At: time.Unix(0, int64(binary.BigEndian.Uint64(head[1:]))), Text: make([]byte, size)}
	_, err := io.ReadFull(r, line.Text)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return line, err
}
