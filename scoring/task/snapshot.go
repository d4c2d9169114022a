package task

import (
	"errors"
	"slices"

	"gopkg.in/yaml.v3"
)

// merged is the task's own document laid over all that it extends.
func (t *Task) merged() *yaml.Node {
	merged := &yaml.Node{Kind: yaml.MappingNode}
	for _, layer := range slices.Backward(t.layers) {
		merged = merge(merged, layer.root)
	}
	return without(merged, "extends")
}

// Snapshot is a loaded task as one document, for [Restore]. It holds all that
// scoring reads, and leaves out the input files and the hooks.
func (t *Task) Snapshot() ([]byte, error) {
	return yaml.Marshal(without(without(t.merged(), "files"), "hooks"))
}

// Restore reads a [Task.Snapshot] of the task that had this id and hash.
func Restore(snapshot []byte, id, hash string) (*Task, error) {
	var file yaml.Node
	t := &Task{}
	if err := errors.Join(yaml.Unmarshal(snapshot, &file), file.Decode(t)); err != nil {
		return nil, err
	}
	t.ID, t.Hash = id, hash
	for _, root := range file.Content {
		t.layers = append(t.layers, &document{root: root})
	}
	return t, nil
}
