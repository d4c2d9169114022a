package runner

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/wirescore/wirescore/step"
)

// logHalf is how much of a trial's output is kept from its start, and again from its end.
const logHalf = 128 << 10

// trialLog keeps the start and the end of a trial's output. It stays in memory
// until the trial is over, so that no secret reaches the disk before it is redacted.
type trialLog struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    int
}

func (l *trialLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := min(len(p), logHalf-len(l.head))
	l.head, l.tail = append(l.head, p[:n]...), append(l.tail, p[n:]...)
	if excess := len(l.tail) - logHalf; excess > 0 {
		l.tail, l.dropped = l.tail[excess:], l.dropped+excess
	}
	return len(p), nil
}

// notef adds a line of the runner's own.
func (l *trialLog) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(l, "\n[wirescore] "+format+"\n", args...)
}

// String cuts between words, since half a key would no longer be known for one.
func (l *trialLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.dropped == 0 {
		return string(l.head) + string(l.tail)
	}
	const spaces = " \t\r\n"
	head := l.head[:bytes.LastIndexAny(l.head, spaces)+1]
	tail := l.tail[len(l.tail):]
	if at := bytes.IndexAny(l.tail, spaces); at >= 0 {
		tail = l.tail[at:]
	}
	left := l.dropped + len(l.head) - len(head) + len(l.tail) - len(tail)
	return fmt.Sprintf("%s\n[wirescore] %d bytes left out\n%s", head, left, tail)
}

func (r *Runner) logPath(run string, labels step.Labels) string {
	return filepath.Join(r.logFolder(), fmt.Sprintf("%s-%.8s.log", fileName(labels), run))
}

// fileName names a trial so that a person can find it, whatever characters a task's id has.
func fileName(labels step.Labels) string {
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return '-'
	}, strings.TrimSuffix(labels.Task+"-"+labels.Variant, "-")))
	return fmt.Sprintf("%s-%d", string(name[:min(len(name), 56)]), *labels.Trial)
}

func (r *Runner) saveLog(path string, log *trialLog) error {
	text := r.engine.Redactor.String(strings.TrimLeft(log.String(), "\n"))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return fmt.Errorf("saving a trial's log: %w", err)
	}
	return nil
}
