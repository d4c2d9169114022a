// Package examples embeds the starter suite.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed suite
var files embed.FS

// Suite returns the starter suite's files: suite.yaml, and one for each task.
func Suite() fs.FS {
	suite, _ := fs.Sub(files, "suite") // Only a malformed name can fail.
	return suite
}
