package engine

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"sync/atomic"

	"github.com/wirescore/wirescore/proxy/replay"
	"github.com/wirescore/wirescore/proxy/tape"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// Deck records or replays all the traffic of an engine that has a sole run. It
// goes among the engine's interceptors. Start and Stop do nothing on a nil deck.
type Deck struct {
	file  string
	tape  *tape.Tape
	masks []*regexp.Regexp

	head     tape.Head
	recorder atomic.Pointer[tape.Recorder]
	player   atomic.Pointer[replay.Player]
}

// Recording checks at once that the file can be written, but leaves it as it is until Stop.
func Recording(file string) (*Deck, error) {
	// The tape is moved into place, which would replace a device or a link.
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot record to %s: name an ordinary file, such as run%s", file, tape.Extension)
	}
	probe, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	return &Deck{file: file}, probe.Close()
}

// Replaying answers from a tape.
func Replaying(recorded *tape.Tape, masks []*regexp.Regexp) *Deck {
	return &Deck{tape: recorded, masks: masks}
}

// Start comes before the run's agent does.
func (d *Deck) Start(run *Run, labels step.Labels) {
	switch {
	case d == nil:
	case d.tape != nil:
		d.player.Store(replay.NewPlayer(d.tape, replay.Options{Redactor: run.engine.Redactor, Masks: d.masks, Places: run.Places()}))
	default:
		d.head = tape.Head{Run: run.TraceID, Labels: labels, Places: run.Places()}
		d.recorder.Store(tape.NewRecorder(run.engine.Redactor))
	}
}

// Intercept implements [traffic.Interceptor].
func (d *Deck) Intercept(req *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	if player := d.player.Load(); player != nil {
		return player.Intercept(req, seen, next)
	}
	return next
}

// Begin implements [traffic.Observer].
func (d *Deck) Begin(seen *traffic.Request) traffic.Exchange {
	if recorder := d.recorder.Load(); recorder != nil {
		return recorder.Begin(seen)
	}
	return nil
}

// Stop saves the recording, or notes the replay in the run's ending and gives its misses.
func (d *Deck) Stop(ending *step.Ending) ([]replay.Miss, error) {
	switch {
	case d == nil:
		return nil, nil
	case d.tape != nil:
		return d.player.Load().End(ending), nil
	case ending.Spoiled != "":
		return nil, nil
	default:
		return nil, d.recorder.Load().Finish(d.head).WriteFile(d.file)
	}
}
