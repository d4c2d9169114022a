package task

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/strictyaml"
)

// SuiteFile marks the top folder of a suite, and is never a task itself. Tasks
// below it may extend any file in the suite, even when only one of them is loaded.
const SuiteFile = "suite.yaml"

// Load reads the tasks of a file, or of a folder and those below it. The error
// joins a [strictyaml.Error] for each mistake, and the set then holds the tasks
// that have none.
func Load(path string) (*Set, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("reading tasks: %w", err)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return loadStream(path)
	}
	top, start, err := locate(path, info.IsDir())
	if err != nil {
		return nil, fmt.Errorf("reading tasks: %w", err)
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, fmt.Errorf("reading tasks: %w", err)
	}
	defer root.Close()
	return newLoader(root.FS(), top).load(start)
}

// LoadFS reads the tasks of a whole file system, such as an embedded suite.
func LoadFS(files fs.FS) (*Set, error) {
	return newLoader(files, "").load(".")
}

// Parse reads tasks from the text of one file, which cannot extend others.
func Parse(name string, data []byte) (*Set, error) {
	l := newLoader(nil, "")
	l.parse(name, bytes.NewReader(data))
	return l.build(name, []string{name})
}

// loadStream reads a pipe, as a shell's <(...) gives.
func loadStream(path string) (*Set, error) {
	stream, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading tasks: %w", err)
	}
	defer stream.Close()
	l := newLoader(nil, "")
	l.parse(path, stream)
	return l.build(path, []string{path})
}

// locate splits a path into the folder that its tasks may not leave, and the rest.
func locate(target string, isFolder bool) (top, start string, err error) {
	top, start = target, "."
	if !isFolder {
		// The user named this file, so it may be a link to anywhere.
		if info, err := os.Lstat(target); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if target, err = filepath.EvalSymlinks(target); err != nil {
				return "", "", err
			}
		}
		top, start = filepath.Dir(target), filepath.Base(target)
	}
	absolute, err := filepath.Abs(top)
	for folder, rest := top, start; err == nil && absolute != filepath.Dir(absolute); absolute = filepath.Dir(absolute) {
		if _, err := os.Stat(filepath.Join(folder, SuiteFile)); err == nil {
			return folder, rest, nil
		}
		folder, rest = filepath.Join(folder, ".."), path.Join(filepath.Base(absolute), rest)
	}
	return top, start, err
}

// list names the task files at or below start.
func (l *loader) list(start string) []string {
	var names []string
	_ = fs.WalkDir(l.files, start, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			l.fail(l.unreadable(name, err))
		case name == start && !entry.IsDir():
			names = append(names, name)
		case name != start && isIgnored(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))):
			names = append(names, name)
		}
		return nil
	})
	return names
}

// isIgnored knows hidden files, editors' droppings, and what users set aside with an underscore.
func isIgnored(name string) bool {
	return strings.ContainsAny(name[:1], "._#~") || strings.HasSuffix(name, ".schema.json")
}

// open refuses anything but a plain file, since reading a pipe would never end.
func (l *loader) open(name string) (fs.File, error) {
	if l.files == nil {
		return nil, errors.New("this task was not read from a folder")
	}
	info, err := fs.Stat(l.files, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a plain file")
	}
	return l.files.Open(name)
}

func (l *loader) unreadable(name string, err error) *strictyaml.Error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return &strictyaml.Error{File: l.shown(name), Message: err.Error()}
}

// shown is a file's path as the user would type it.
func (l *loader) shown(name string) string {
	return filepath.Join(l.top, filepath.FromSlash(name))
}
