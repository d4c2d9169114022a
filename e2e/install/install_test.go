//go:build e2e && unix

// Package install_test installs wirescore as its users do, and tries it outside the checkout.
package install_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/e2e/internal/testkit"
)

const (
	module   = "github.com/wirescore/wirescore"
	checkout = "../.."
)

func run(t *testing.T, dir string, env []string, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%v\n%s", argv, output)
	return string(output)
}

// try is a new user's first minutes: an empty home, and no setting.
func try(t *testing.T, binary, version string) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices":[{"message":{"role":"assistant","content":"Hello"},"finish_reason":"stop"}]}`)
	}))
	defer model.Close()
	home := filepath.Join(t.TempDir(), "新 用户")
	require.NoError(t, os.Mkdir(home, 0o700))
	wirescore := func(args ...string) string {
		return run(t, home, nil, append([]string{"env", "-i", "HOME=" + home, "PATH=" + os.Getenv("PATH"), binary}, args...)...)
	}
	agent := fmt.Sprintf(`import urllib.request as u; u.urlopen(%q, b'{"model":"m","messages":[{"role":"user","content":"Hi"}]}').read()`,
		model.URL+"/v1/chat/completions")

	assert.Regexp(t, "^wirescore version "+version, wirescore("--version"))
	assert.Regexp(t, `(?s)PASSED.*FAILED`, wirescore("demo"))
	assert.Regexp(t, `(?s)agent greeter.*1 model call.*Hello`, wirescore("run", "--agent", "greeter", "--", "python3", "-c", agent))
	assert.Contains(t, wirescore("runs"), "greeter")
}

// It installs the last commit, so it does not see changes that are not committed.
func TestGoInstallFromAGitURL(t *testing.T) {
	repository, bin := strings.TrimSpace(run(t, checkout, nil, "git", "rev-parse", "--show-toplevel")), t.TempDir()
	commit := strings.TrimSpace(run(t, checkout, nil, "git", "rev-parse", "HEAD"))
	run(t, bin, []string{
		"GOBIN=" + bin, "GOPRIVATE=github.com/wirescore", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, "go", "install", module+"/cmd/wirescore@"+commit)
	try(t, filepath.Join(bin, "wirescore"), `v\d`)
}

func TestReleaseArchive(t *testing.T) {
	goreleaser, dir := testkit.Tool(t, "goreleaser", "bin", "goreleaser"), t.TempDir()
	run(t, checkout, nil, goreleaser, "check")

	// Another target, -trimpath or CGO_ENABLED would each compile every dependency again.
	config, build := releaseConfig(t)
	build["goos"], build["goarch"], config["dist"] = []string{runtime.GOOS}, []string{runtime.GOARCH}, filepath.Join(dir, "dist")
	delete(build, "env")
	delete(build, "flags")
	text, err := yaml.Marshal(config)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "host.yaml"), text, 0o600))
	run(t, checkout, nil, goreleaser, "release", "--snapshot", "--config", filepath.Join(dir, "host.yaml"))

	archives, err := filepath.Glob(filepath.Join(dir, "dist", "*.tar.gz"))
	require.NoError(t, err)
	require.Len(t, archives, 1)
	run(t, dir, nil, "tar", "-xzf", archives[0])
	assert.FileExists(t, filepath.Join(dir, "LICENSE"))
	assert.FileExists(t, filepath.Join(dir, "docs", "security.md"))
	try(t, filepath.Join(dir, "wirescore"), `\d.*SNAPSHOT`)
}

func releaseConfig(t *testing.T) (config, build map[string]any) {
	text, err := os.ReadFile(filepath.Join(checkout, ".goreleaser.yaml"))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &config))
	return config, config["builds"].([]any)[0].(map[string]any)
}

// A whole cross-compile takes minutes. What breaks one is a module that only that system needs, or its own files.
func TestOtherSystems(t *testing.T) {
	_, build := releaseConfig(t)
	for _, system := range build["goos"].([]any) {
		for _, architecture := range build["goarch"].([]any) {
			env := []string{"CGO_ENABLED=0", fmt.Sprint("GOOS=", system), fmt.Sprint("GOARCH=", architecture)}
			run(t, checkout, env, "go", "list", "-deps", "./cmd/wirescore")
		}
	}
	var packages []string
	for file := range strings.FieldsSeq(run(t, checkout, nil, "git", "ls-files", "*_windows.go", "*_other.go")) {
		packages = append(packages, "./"+filepath.Dir(file))
	}
	run(t, checkout, []string{"GOOS=windows", "GOARCH=amd64"}, append([]string{"go", "build"}, slices.Compact(packages)...)...)
}
