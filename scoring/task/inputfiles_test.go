package task_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring/task"
)

func TestCopiedFilesAreReadAndHashed(t *testing.T) {
	suite := fstest.MapFS{
		"_base.yaml":      {Data: []byte("files: {data: {from: _data}}")},
		"tasks/t.yaml":    {Data: []byte("task_id: t\nextends: ../_base.yaml\nfiles: {note: hi, one.csv: {from: ../_data/a/b.csv}}")},
		"_data/a/b.csv":   {Data: []byte("1")},
		"_data/more.json": {Data: []byte("{}")},
	}
	before, err := task.LoadFS(suite)
	require.NoError(t, err)
	assert.Equal(t, map[string]task.InputFile{
		"data/a/b.csv": {Text: "1"}, "data/more.json": {Text: "{}"}, "note": {Text: "hi"}, "one.csv": {Text: "1"},
	}, before.Tasks[0].Files)

	suite["_data/more.json"].Data = []byte("[]")
	after, err := task.LoadFS(suite)
	require.NoError(t, err)
	assert.NotEqual(t, before.Hash, after.Hash)

	for from, want := range map[string]string{"../x": "outside the suite's folder", "/x": "outside the suite's folder", "x": "does not exist"} {
		_, err := task.LoadFS(fstest.MapFS{"t.yaml": {Data: []byte("task_id: t\nfiles: {a: {from: " + from + "}}")}})
		assert.ErrorContains(t, err, "t.yaml:2: ")
		assert.ErrorContains(t, err, want)
	}
}
