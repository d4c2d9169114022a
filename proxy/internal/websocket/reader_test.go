package websocket

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/flate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/step"
)

const (
	limit           = 300
	plainHello      = "\x81\x05Hello"
	compressedHello = "\xc1\x07\xf2\x48\xcd\xc9\xc9\x07\x00"
)

func parse(stream string, pieceSize int) (events []string) {
	r := Reader{
		Limit:   limit,
		Message: func(payload []byte) { events = append(events, string(payload)) },
		Gap:     func(kind step.Capture) { events = append(events, "gap: "+string(kind)) },
	}
	for piece := range slices.Chunk([]byte(stream), pieceSize) {
		_, _ = r.Write(piece)
	}
	return events
}

func bomb() string {
	var packed bytes.Buffer
	writer, _ := flate.NewWriter(&packed, flate.BestCompression)
	_, _ = writer.Write(make([]byte, 10*limit))
	_ = writer.Flush()
	return string([]byte{0xc1, byte(packed.Len() - 4)}) + packed.String()[:packed.Len()-4]
}

var cases = map[string]struct {
	stream string
	want   []string
}{
	"masked":              {"\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58", []string{"Hello"}},
	"ping in fragments":   {"\x01\x03Hel\x89\x01p\x80\x02lo", []string{"Hello"}},
	"empty":               {"\x81\x00" + plainHello, []string{"", "Hello"}},
	"16-bit length":       {"\x82\x7e\x01\x00" + strings.Repeat("a", 256), []string{strings.Repeat("a", 256)}},
	"64-bit length":       {"\x82\x7f\x00\x00\x00\x00\x00\x00\x00\x01a", []string{"a"}},
	"context takeover":    {compressedHello + "\x81\x01-\xc1\x05\xf2\x00\x11\x00\x00", []string{"Hello", "-", "Hello"}},
	"compressed in parts": {"\x41\x03\xf2\x48\xcd\x80\x04\xc9\xc9\x07\x00", []string{"Hello"}},
	"final block":         {"\xc1\x08\xf3\x48\xcd\xc9\xc9\x07\x00\x00", []string{"Hello"}},
	"too long":            {"\x82\x7e\x02\x00" + strings.Repeat("a", 512) + plainHello, []string{"gap: truncated", "Hello"}},
	"inflates too far":    {bomb() + compressedHello, []string{"gap: truncated"}},
	"bad deflate":         {"\xc1\x01\xff" + plainHello, []string{"gap: undecodable"}},
	"stray continuation":  {"\x80\x01a" + plainHello, []string{"gap: undecodable"}},
	"unknown extension":   {"\xa1\x01a", []string{"gap: undecodable"}},
}

func TestReader(t *testing.T) {
	for name, c := range cases {
		for _, pieceSize := range []int{1, 3, 1000} {
			assert.Equal(t, c.want, parse(c.stream, pieceSize), "%s in pieces of %d", name, pieceSize)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, c := range cases {
		f.Add(c.stream, uint8(2))
	}
	f.Fuzz(func(t *testing.T, stream string, pieceSize uint8) {
		events := parse(stream, int(pieceSize)+1)
		require.Equal(t, parse(stream, len(stream)+1), events)
		for _, event := range events {
			require.LessOrEqual(t, len(event), limit)
		}
	})
}
