package recorded

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/step"
)

// largestBody bounds what one entry may decompress to.
const largestBody = 256 << 20

// ReadHAR replays an HTTP archive at its recorded times, and closes the runs
// that are open at its end. The tracer must have been made with Recorded set.
// What can be read is emitted even if there is an error.
func ReadHAR(r io.Reader, name string, tracer *stitch.Tracer) error {
	bad := problems{file: name}
	replay := timeline{tracer: tracer}
	decoder := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err := seekEntries(decoder); err != nil {
		return fmt.Errorf(`%s: not a HAR file, which holds {"log": {"entries": […]}}: %w`, name, err)
	}
	number := 1
	var err error
	for ; err == nil && decoder.More(); number++ {
		var e entry
		var mistyped *json.UnmarshalTypeError
		if err = decoder.Decode(&e); errors.As(err, &mistyped) {
			bad.add("entry", number, fmt.Errorf("%s cannot be a %s", mistyped.Field, mistyped.Value))
			err = nil
		} else if err != nil {
			bad.add("entry", number, fmt.Errorf("the file is damaged or cut short from here: %w", err))
		} else if call, err := e.call(); err != nil {
			bad.add("entry", number, err)
		} else if call != nil {
			replay.add(call)
		}
	}
	if _, end := decoder.Token(); err == nil && end != nil {
		bad.add("entry", number, fmt.Errorf("the file is cut short here: %w", end))
	}
	replay.drain()
	tracer.CloseAll(step.ClosedEndOfInput)
	return bad.err()
}

// seekEntries leaves the decoder inside log.entries.
func seekEntries(decoder *json.Decoder) error {
	for _, name := range [...]string{"log", "entries"} {
		if err := expect(decoder, '{'); err != nil {
			return err
		}
		for {
			if !decoder.More() {
				return fmt.Errorf("%q is missing", name)
			}
			key, err := decoder.Token()
			if key == name {
				break
			}
			if err == nil {
				err = decoder.Decode(new(json.RawMessage))
			}
			if err != nil {
				return err
			}
		}
	}
	return expect(decoder, '[')
}

func expect(decoder *json.Decoder, want json.Delim) error {
	token, err := decoder.Token()
	if err == nil && token != want {
		return fmt.Errorf("expected %v at byte %d", want, decoder.InputOffset())
	}
	return err
}
