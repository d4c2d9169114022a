// Package testkit holds what the end-to-end topics share.
package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Wirescore is the path of the binary under test, once [Main] has built it.
var Wirescore string

// Main builds wirescore and runs the tests. Call it from TestMain.
// WIRESCORE_BINARY names a binary to test instead, such as a release.
func Main(m *testing.M) {
	if Wirescore = os.Getenv("WIRESCORE_BINARY"); Wirescore == "" {
		dir, err := os.MkdirTemp("", "wirescore-e2e")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		Wirescore = filepath.Join(dir, "wirescore")
		build := exec.Command("go", "build", "-ldflags=-s -w", "-o", Wirescore, "github.com/wirescore/wirescore/cmd/wirescore")
		if output, err := build.CombinedOutput(); err != nil {
			panic(fmt.Sprintf("building wirescore: %v\n%s", err, output))
		}
	}
	m.Run()
}

// Tool returns the path of something that a setup.sh installed, and fails the test if it is missing.
func Tool(t testing.TB, path ...string) string {
	t.Helper()
	root := os.Getenv("WIRESCORE_TOOLS")
	if root == "" {
		home, err := os.UserHomeDir()
		require.NoError(t, err)
		root = filepath.Join(home, ".cache", "wirescore-tools")
	}
	tool := filepath.Join(root, filepath.Join(path...))
	_, err := os.Stat(tool)
	require.NoError(t, err, "run e2e/setup.sh first")
	return tool
}
