package wire

import (
	"bytes"
	"slices"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
)

// maxEvent bounds what an [SSE] holds of one unfinished event.
const maxEvent = 32 << 20

// SSE splits server-sent events out of a stream that arrives in chunks. The
// zero value is ready. An event's name and data are valid only during the callback.
type SSE struct {
	// Dropped counts the events that were too large to hold.
	Dropped int

	line, name, data []byte
	// borrowed means that name and data are still slices of the current chunk.
	borrowed          bool
	hasData, overflow bool
	midLine, afterCR  bool
}

// Write calls event for each event that chunk completes.
func (s *SSE) Write(chunk []byte, event func(name, data []byte)) {
	if s.afterCR && len(chunk) > 0 {
		chunk, s.afterCR = bytes.TrimPrefix(chunk, []byte{'\n'}), false
	}
	// Few streams have carriage returns, and looking once is cheaper than in each line.
	hasCR := bytes.IndexByte(chunk, '\r') >= 0
	for len(chunk) > 0 {
		end := lineEnd(chunk, hasCR)
		if end < 0 {
			s.hold(chunk)
			break
		}
		s.endLine(chunk[:end], event)
		if chunk[end] == '\r' {
			s.afterCR = end+1 == len(chunk)
			if !s.afterCR && chunk[end+1] == '\n' {
				end++
			}
		}
		chunk = chunk[end+1:]
	}
	if s.borrowed {
		s.name, s.data, s.borrowed = bytes.Clone(s.name), bytes.Clone(s.data), false
	}
}

// Close delivers a last event that lacks only its blank line.
func (s *SSE) Close(event func(name, data []byte)) {
	if s.midLine {
		s.endLine(nil, event)
	}
	if _, _, closed := rawjson.Next(s.data); closed {
		s.endLine(nil, event)
	}
	*s = SSE{Dropped: s.Dropped}
}

func splitSSE(body []byte, event func(name, data []byte)) {
	var s SSE
	s.Write(body, event)
	s.Close(event)
}

func lineEnd(chunk []byte, hasCR bool) int {
	if hasCR {
		// Bounded, so that a stream with only one of the two is not searched to its end for each line.
		const window = 512
		for at := 0; at < len(chunk); at += window {
			part := chunk[at:min(at+window, len(chunk))]
			before, _, hasLF := bytes.Cut(part, []byte{'\n'})
			if cr := bytes.IndexByte(before, '\r'); cr >= 0 {
				return at + cr
			} else if hasLF {
				return at + len(before)
			}
		}
		return -1
	}
	return bytes.IndexByte(chunk, '\n')
}

func (s *SSE) hold(part []byte) {
	s.midLine = true
	if s.overflow || len(s.line)+len(s.data)+len(part) > maxEvent {
		s.line, s.data, s.overflow = nil, nil, true
		return
	}
	s.line = append(s.line, part...)
}

func (s *SSE) endLine(line []byte, event func(name, data []byte)) {
	if s.midLine {
		s.hold(line)
		line, s.line, s.midLine = s.line, nil, false
	} else if len(line) == 0 {
		s.dispatch(event)
		return
	}
	if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
		s.addData(data)
	} else if name, ok := bytes.CutPrefix(line, []byte("event:")); ok {
		s.name, s.borrowed = bytes.TrimSpace(name), true
	} else if rest, ok := bytes.CutPrefix(line, []byte("\ufeff")); ok && bytes.IndexByte(rest, ':') > 0 && rest[0] < 0x80 {
		s.endLine(rest, event)
	}
}

func (s *SSE) addData(data []byte) {
	data = bytes.TrimPrefix(data, []byte{' '})
	switch {
	case s.overflow || len(s.data)+len(data) > maxEvent:
		s.data, s.overflow = nil, true
	case s.hasData:
		s.data = append(append(s.data, '\n'), data...)
	default:
		// The capacity is cut so that a second line is never appended into the caller's chunk.
		s.data, s.hasData, s.borrowed = slices.Clip(data), true, true
	}
}

func (s *SSE) dispatch(event func(name, data []byte)) {
	if s.overflow {
		s.Dropped++
	} else if s.hasData {
		event(s.name, s.data)
	}
	s.name, s.data, s.hasData, s.overflow, s.borrowed = nil, nil, false, false, false
}
