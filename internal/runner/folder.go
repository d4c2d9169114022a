package runner

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// Limits on what is stored of the files that an agent wrote.
const (
	maxFiles       = 500
	maxFileContent = 1 << 20
	maxAllContent  = 4 << 20
)

// toolFolders hold what interpreters and package managers leave behind, not the agent's work.
var toolFolders = []string{".git", ".venv", "__pycache__", "node_modules"}

// folder is a trial's place on disk.
type folder struct {
	root string
	// work is where the agent runs; private holds what the runner needs to give it.
	work, private string
	inputs        map[string]task.InputFile
}

func newFolder(inputs map[string]task.InputFile) (*folder, error) {
	root, err := os.MkdirTemp("", "wirescore-trial-")
	if err != nil {
		return nil, err
	}
	f := &folder{root, filepath.Join(root, "work"), filepath.Join(root, "private"), map[string]task.InputFile{}}
	err = errors.Join(os.Mkdir(f.work, 0o700), os.Mkdir(f.private, 0o700))
	for name, input := range inputs {
		f.inputs[filepath.ToSlash(filepath.Clean(name))] = input
		path := filepath.Join(f.work, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(input.Text), 0o600))
	}
	if err != nil {
		f.remove()
		return nil, err
	}
	return f, nil
}

func (f *folder) remove() { _ = os.RemoveAll(f.root) }

// written lists the files that are new or changed, never following a link out of the folder.
func (f *folder) written() []step.File {
	files, room := []step.File{}, maxAllContent
	root, err := os.OpenRoot(f.work)
	if err != nil {
		return files
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case len(files) == maxFiles:
			return fs.SkipAll
		case err != nil || entry.IsDir() && slices.Contains(toolFolders, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			if file, changed := f.read(root, name, min(room, maxFileContent)); changed {
				files, room = append(files, file), room-len(file.Content)
			}
		}
		return nil
	})
	return files
}

// read keeps up to limit bytes of a text file, and of any other only its size.
func (f *folder) read(root *os.Root, name string, limit int) (file step.File, changed bool) {
	file = step.File{Path: name, Truncated: true}
	opened, err := root.Open(name)
	if err != nil {
		return file, true
	}
	defer opened.Close()
	input, wasInput := f.inputs[name]
	content, _ := io.ReadAll(io.LimitReader(opened, int64(max(limit, len(input.Text))+1))) // a short read shows as truncated
	if wasInput && string(content) == input.Text {
		return file, false
	}
	file.Size, _ = opened.Seek(0, io.SeekEnd)
	if content = content[:min(len(content), limit)]; bytes.IndexByte(content, 0) < 0 {
		file.Content = strings.ToValidUTF8(string(content), string(utf8.RuneError))
		file.Truncated = int64(len(content)) < file.Size
	}
	return file, true
}
