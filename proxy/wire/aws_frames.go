package wire

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
)

// awsFrame is one message of an AWS event stream. It is read in place, since the
// SDK's decoder allocates some forty times for each.
type awsFrame struct {
	headers, payload []byte
}

func (r *replyBuilder) readAWSFrames(body []byte) {
	var unwrapped []byte
	for {
		frame, rest, ok := nextAWSFrame(body)
		if !ok {
			return
		}
		body = rest
		event := rawjson.Parse(frame.payload)
		switch name := frame.header(":event-type"); string(name) {
		case "chunk":
			encoded := event.Get("bytes").String()
			var err error
			if unwrapped, err = base64.StdEncoding.AppendDecode(unwrapped[:0], []byte(encoded)); err == nil {
				r.format.event(r, nil, rawjson.Parse(unwrapped))
			}
		case "":
			if kind := frame.header(":exception-type"); kind != nil {
				r.failWith(kind.String(), errorMessage(event))
			} else {
				r.failWith(frame.header(":error-code").String(), rawjson.Clean(string(frame.header(":error-message"))))
			}
		default:
			r.format.event(r, name, event)
		}
	}
}

// nextAWSFrame fails on a frame that is cut or corrupt.
func nextAWSFrame(data []byte) (frame awsFrame, rest []byte, ok bool) {
	const prelude, checksum = 12, 4
	if len(data) < prelude+checksum {
		return frame, nil, false
	}
	end := int64(binary.BigEndian.Uint32(data)) - checksum
	headersEnd := prelude + int64(binary.BigEndian.Uint32(data[4:]))
	if headersEnd > end || end+checksum > int64(len(data)) || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return frame, nil, false
	}
	return awsFrame{data[prelude:headersEnd], data[headersEnd:end]}, data[end+checksum:], true
}

// awsValueSizes gives the size of a header's value by its type, and -1 where a length precedes it.
var awsValueSizes = [...]int{0, 0, 1, 2, 4, 8, -1, -1, 8, 16}

func (f awsFrame) header(name string) value {
	for rest := f.headers; len(rest) > 0; {
		typeAt := 1 + int(rest[0])
		if typeAt >= len(rest) || int(rest[typeAt]) >= len(awsValueSizes) {
			return nil
		}
		start, size := typeAt+1, awsValueSizes[rest[typeAt]]
		if size < 0 && start+2 <= len(rest) {
			start, size = start+2, int(binary.BigEndian.Uint16(rest[start:]))
		}
		if size < 0 || start+size > len(rest) {
			return nil
		}
		if string(rest[1:typeAt]) == name {
			return rest[start : start+size]
		}
		rest = rest[start+size:]
	}
	return nil
}
