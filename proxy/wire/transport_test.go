package wire_test

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/wire"
)

type compressor interface {
	io.WriteCloser
	Flush() error
}

func TestDecompress(t *testing.T) {
	first, rest := sse(delta(`"content":"a"`)), sse(delta(`"content":"b"`), "[DONE]")
	for _, c := range []struct {
		encoding string
		open     func(io.Writer) compressor
	}{
		{"gzip", func(w io.Writer) compressor { return gzip.NewWriter(w) }},
		{"identity, GZIP", func(w io.Writer) compressor { return gzip.NewWriter(w) }},
		{"deflate", func(w io.Writer) compressor { return zlib.NewWriter(w) }},
		{"deflate", func(w io.Writer) compressor { c, _ := flate.NewWriter(w, flate.BestSpeed); return c }},
		{"br", func(w io.Writer) compressor { return brotli.NewWriter(w) }},
		{"zstd", func(w io.Writer) compressor { c, _ := zstd.NewWriter(w); return c }},
	} {
		t.Run(c.encoding, func(t *testing.T) {
			var body bytes.Buffer
			w := c.open(&body)
			_, _ = io.WriteString(w, first)
			require.NoError(t, w.Flush())
			cut := body.Len()
			_, _ = io.WriteString(w, rest)
			require.NoError(t, w.Close())

			for range 2 { // The second round reuses a decoder.
				whole, err := wire.Decompress(c.encoding, body.Bytes(), len(first+rest))
				require.NoError(t, err)
				assert.Equal(t, outcome{Text: "ab"}, summarise(wire.OpenAIChat().Reply(http.StatusOK, nil, whole)))
			}
			partial, _ := wire.Decompress(c.encoding, body.Bytes()[:cut+1], 1<<20)
			assert.Equal(t, outcome{Text: "a", Cut: true}, summarise(wire.OpenAIChat().Reply(http.StatusOK, nil, partial)))

			capped, err := wire.Decompress(c.encoding, body.Bytes(), 10)
			require.ErrorIs(t, err, wire.ErrTooLarge)
			assert.Equal(t, first[:10], string(capped))
		})
	}
	_, err := wire.Decompress("compress", []byte("x"), 10)
	assert.ErrorContains(t, err, "compress")
}

func events(stream string, chunkSize int) (got []string) {
	var s wire.SSE
	add := func(name, data []byte) { got = append(got, string(name)+"|"+string(data)) }
	for chunk := range slices.Chunk([]byte(stream), chunkSize) {
		s.Write(chunk, add)
		clear(chunk)
	}
	s.Close(add)
	return got
}

const mixedStream = "\ufeffevent: endpoint\r\ndata: /m?id=1\r\n\r\n: ping\n\nid: 3\ndata:{\ndata: }\n\ndata: cr\r\rdata: {\"last\":1}"

func TestSSEIsTheSameInAnyChunks(t *testing.T) {
	for size := 1; size <= len(mixedStream); size++ {
		require.Equal(t, []string{"endpoint|/m?id=1", "|{\n}", "|cr", `|{"last":1}`}, events(mixedStream, size), "chunks of %d", size)
	}
}

func TestSSEDropsAnOversizedEventAndGoesOn(t *testing.T) {
	var s wire.SSE
	var got []string
	add := func(_, data []byte) { got = append(got, string(data)) }
	s.Write([]byte("data: "), add)
	for range 33 {
		s.Write(bytes.Repeat([]byte("x"), 1<<20), add)
	}
	s.Write([]byte("\n\ndata: next\n\n"), add)
	assert.Equal(t, []string{"next"}, got)
	assert.Equal(t, 1, s.Dropped)
}

func FuzzSSE(f *testing.F) {
	f.Add(mixedStream, uint8(3))
	f.Add(strings.Repeat("data\r", 3), uint8(0))
	f.Fuzz(func(t *testing.T, stream string, size uint8) {
		require.Equal(t, events(stream, len(stream)+1), events(stream, int(size)+1))
	})
}
