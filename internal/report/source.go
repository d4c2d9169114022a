package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// Source is a set of runs: part of a file, or part of the store.
type Source struct {
	// Label names the source in reports.
	Label string
	// File is a file of run documents, and "-" is standard input.
	File       string
	Evaluation *store.Evaluation
	Filter     store.Filter
	db         *store.Store
}

// Parse reads NAME[,KEY=VALUE...], where NAME is a file of run documents or
// whatever [Stored] takes. It calls open only if it needs the store.
func Parse(ctx context.Context, text string, open func() (*store.Store, error)) (Source, error) {
	if isFile(text) {
		return Source{Label: text, File: text}, nil
	}
	name, filter, err := cutFilter(text)
	if err != nil || isFile(name) {
		return Source{Label: text, File: name, Filter: filter}, err
	}
	db, err := open()
	if err != nil {
		return Source{}, err
	}
	source, err := Stored(ctx, db, text)
	if errors.Is(err, store.ErrNotFound) && name == store.Last {
		err = errors.New("no evaluation is stored; make one with 'wirescore eval', or name a file of run documents, live or all")
	} else if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%q is no file and no stored evaluation; name a file of run documents, an evaluation, last, live or all", name)
	}
	return source, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir()
}

// Stored reads NAME[,KEY=VALUE...] and never touches a file. NAME is an
// evaluation's id or name, last, last~N, live (production) or all. The keys are
// variant, agent, version, task, since and until.
func Stored(ctx context.Context, db *store.Store, text string) (Source, error) {
	name, filter, err := cutFilter(text)
	source := Source{Label: text, Filter: filter, db: db}
	if err != nil || name == "all" {
		return source, err
	}
	if name == string(step.SourceLive) {
		source.Filter.Source = step.SourceLive
		return source, nil
	}
	evaluation, err := db.Evaluation(ctx, name)
	source.Evaluation, source.Filter.Evaluation = &evaluation, evaluation.ID
	if strings.HasPrefix(name, store.Last) {
		source.Label = cmp.Or(evaluation.Name, evaluation.ID) + text[len(name):]
	}
	return source, err
}

// cutFilter takes the KEY=VALUE parts off the end, so that a name may hold a comma.
func cutFilter(text string) (name string, filter store.Filter, err error) {
	for name = text; ; {
		comma := strings.LastIndexByte(name, ',')
		key, value, found := strings.Cut(name[comma+1:], "=")
		if comma < 0 || !found {
			return name, filter, nil
		}
		if err := setFilter(&filter, strings.TrimSpace(key), value); err != nil {
			return "", filter, fmt.Errorf("%w source %q: %w", store.ErrInvalid, text, err)
		}
		name = name[:comma]
	}
}

func setFilter(f *store.Filter, key, value string) (err error) {
	labels := map[string]*string{"variant": &f.Variant, "agent": &f.Agent, "version": &f.AgentVersion, "task": &f.Task}
	switch {
	case value == "":
		err = fmt.Errorf("%s has no value", key)
	case labels[key] != nil:
		*labels[key] = value
	case key == "since":
		f.Since, err = parseTime(value)
	case key == "until":
		f.Until, err = parseTime(value)
	default:
		err = fmt.Errorf("there is no key %q; use variant, agent, version, task, since or until", key)
	}
	return err
}

// parseTime reads a date, a time, or an age such as 36h or 7d.
func parseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04", time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return time.Now().AddDate(0, 0, -int(days)), nil
	}
	age, err := time.ParseDuration(text)
	if err != nil || age < 0 {
		return time.Time{}, fmt.Errorf("%q is no time; write an age such as 36h or 7d, or a date such as 2026-06-30", text)
	}
	return time.Now().Add(-age), nil
}

// Tally reads the source's runs. It is an error if there are none.
func (s Source) Tally(ctx context.Context, options Options) (*Tally, error) {
	t, runs := NewTally(s, options), 0
	for doc, err := range s.Documents(ctx) {
		if err != nil {
			return nil, err
		}
		t.Add(doc)
		runs++
	}
	if runs > 0 {
		return t, nil
	}
	if s.File != "" && s.Filter == (store.Filter{}) {
		return nil, fmt.Errorf("%s holds no run", s.File)
	}
	if e := s.Evaluation; e != nil && s.Filter.Variant != "" && len(e.Variants) > 0 {
		return nil, fmt.Errorf("runs of %s: %w; its variants are %s", s.Label, store.ErrNotFound, strings.Join(e.Variants, ", "))
	}
	return nil, fmt.Errorf("runs of %s: %w", s.Label, store.ErrNotFound)
}

// Documents yields the source's runs, and stops after an error.
func (s Source) Documents(ctx context.Context) iter.Seq2[*scoring.Document, error] {
	if s.File == "" {
		return s.db.Documents(ctx, s.Filter)
	}
	return func(yield func(*scoring.Document, error) bool) {
		for doc, err := range ReadFile(s.File) {
			if (err != nil || s.selects(doc)) && !yield(doc, err) {
				return
			}
		}
	}
}

func (s *Source) selects(doc *scoring.Document) bool {
	f := &s.Filter
	fits := func(wanted, label string) bool { return wanted == "" || wanted == label }
	return fits(f.Variant, doc.Variant) && fits(f.Agent, doc.Agent) && fits(f.AgentVersion, doc.AgentVersion) && fits(f.Task, doc.Task) &&
		!doc.Start.Before(f.Since) && (f.Until.IsZero() || doc.Start.Before(f.Until))
}
