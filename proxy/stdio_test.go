package proxy_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/stdio"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// play is the test binary's main when a test starts it as a child.
func play(role string) int {
	var err error
	switch role {
	case "role:server":
		server := mcp.NewServer(&mcp.Implementation{Name: "greeter"}, nil)
		mcp.AddTool(server, &mcp.Tool{Name: "greet"}, func(_ context.Context, _ *mcp.CallToolRequest, in struct{ Name string }) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "hello " + in.Name}}}, nil, nil
		})
		err = server.Run(context.Background(), &mcp.StdioTransport{})
	case "role:wrapper":
		_, err = stdio.Wrapper{Proxy: stdio.FindProxy(os.Getenv("PATH")), Name: "问候 server", Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.
			Run([]string{os.Args[0], "role:server"})
	case "role:sink":
		_, err = io.Copy(io.Discard, os.Stdin)
	case "role:agent":
		var response *http.Response
		if response, err = http.Get("http://model.invalid"); err == nil {
			_, err = io.Copy(os.Stdout, response.Body)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func TestWrappedServerJoinsTheRunWithOnlyPATH(t *testing.T) {
	r := newRig(t, func(o *proxy.Options) { o.Token = "token" })
	r.access.Token, r.access.Identity = "token", traffic.Identity{Run: "run1", Task: strings.Repeat("退货", 40)}
	environment, err := proxy.Environment(r.ca, r.access)
	require.NoError(t, err)
	cmd := exec.Command(os.Args[0], "role:wrapper")
	cmd.Env, cmd.Stderr = environment[len(environment)-1:], os.Stderr

	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	require.NoError(t, err)
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "greet", Arguments: map[string]string{"Name": "世界"}})
	require.NoError(t, err)
	assert.Equal(t, "hello 世界", result.Content[0].(*mcp.TextContent).Text)
	require.NoError(t, session.Close())

	seen := r.next()
	assert.Equal(t, []any{true, "问候 server", r.access.Identity, nil}, []any{seen.Stdio, seen.URL.Host, seen.Identity, seen.err})
	require.GreaterOrEqual(t, len(seen.messages), 4)
	assert.Regexp(t, `^> \{.*"tools/call".*\}$`, seen.messages[len(seen.messages)-2])
	assert.Regexp(t, `^< \{.*hello 世界.*\}$`, seen.messages[len(seen.messages)-1])
}

func TestOversizedStdioLineLeavesAGap(t *testing.T) {
	r := newRig(t)
	input := "a\r\n\n" + strings.Repeat("x", traffic.MaxMessage+1) + "\nb"
	_, err := stdio.Wrapper{Proxy: r.access.URL(), Stdin: strings.NewReader(input), Stdout: io.Discard, Stderr: os.Stderr}.Run([]string{os.Args[0], "role:sink"})
	require.NoError(t, err)
	seen := r.next()
	assert.Equal(t, []string{"> a", "> b"}, seen.messages)
	assert.Equal(t, []step.Capture{step.CaptureTruncated}, seen.gaps)
	assert.EqualValues(t, 1, r.Stats().CaptureGaps)
}

func TestEnvironmentOverridesWhatAChildInherits(t *testing.T) {
	r := newRig(t, answering(http.StatusOK, mocked))
	r.access.Identity.Run = "run1"
	environment, err := proxy.Environment(r.ca, r.access)
	require.NoError(t, err)
	bundle, err := r.ca.Bundle()
	require.NoError(t, err)
	address := "http://run=run1:x@" + r.access.Address
	assert.Subset(t, environment, []string{
		"HTTPS_PROXY=" + address, "https_proxy=" + address, "HTTP_PROXY=" + address, "http_proxy=" + address,
		"ALL_PROXY=" + address, "all_proxy=" + address, "NO_PROXY=", "no_proxy=", "NODE_USE_ENV_PROXY=1",
		"SSL_CERT_FILE=" + bundle, "REQUESTS_CA_BUNDLE=" + bundle, "AWS_CA_BUNDLE=" + bundle, "NODE_EXTRA_CA_CERTS=" + bundle,
	})

	cmd := exec.Command(os.Args[0], "role:agent")
	cmd.Env = slices.Concat([]string{"HTTP_PROXY=http://" + listen(t).Addr().String()}, environment)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, "mocked", string(output))
	assert.Equal(t, "run1", r.next().Identity.Run)
}
