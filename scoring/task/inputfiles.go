package task

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxInputFiles bounds the bytes that one task copies into each trial.
const maxInputFiles = 64 << 20

// readInputFiles replaces each file or folder that a task copies by its
// content, which then counts towards the task's hash.
func (l *loader) readInputFiles(t *Task) error {
	room := int64(maxInputFiles)
	for _, target := range slices.Sorted(maps.Keys(t.Files)) {
		from := strings.ReplaceAll(t.Files[target].From, `\`, "/")
		if from == "" {
			continue
		}
		at := At("files", target, "from")
		shown, _ := t.Locate(at...)
		layer := t.layers[slices.IndexFunc(t.layers, func(d *document) bool { return d.shown == shown })]
		source := path.Join(path.Dir(layer.name), from)
		if l.files == nil || path.IsAbs(from) || !fs.ValidPath(source) {
			return t.Problem(at, "move it inside, or mark the suite's top folder with a "+SuiteFile, "%q is outside the suite's folder", from)
		}
		delete(t.Files, target)
		err := fs.WalkDir(l.files, source, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := l.readAtMost(name, &room)
			inside, _ := filepath.Rel(source, name) // a walk stays below its start
			inside = filepath.ToSlash(inside)
			t.Files[path.Join(target, inside)] = InputFile{Text: string(content)}
			t.Hash = digest(fmt.Appendf(nil, "%s %q %s", t.Hash, inside, digest(content)))
			return err
		})
		if err != nil {
			return t.Problem(at, "the path is relative to this file", "%v", l.unreadable(source, err))
		}
	}
	return nil
}

func (l *loader) readAtMost(name string, room *int64) ([]byte, error) {
	file, err := l.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, *room+1))
	if *room -= int64(len(content)); *room < 0 {
		return nil, errors.New("a task's files come to more than 64 MB; fetch large ones in a setup hook")
	}
	return content, err
}
