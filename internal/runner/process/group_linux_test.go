package process

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestACommandEndsWithAKilledParent(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		agent := Command(t.Context(), "sh", "-c", "echo started; exec sleep 60")
		agent.Stdout = os.Stdout
		require.NoError(t, agent.Run())
		return
	}
	output, held, err := os.Pipe()
	require.NoError(t, err)
	defer output.Close()
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	parent.Env, parent.Stdout = append(os.Environ(), "BE_THE_PARENT=1"), held
	require.NoError(t, parent.Start())
	require.NoError(t, held.Close())
	_, err = bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	require.NoError(t, output.SetReadDeadline(time.Now().Add(30*time.Second)))
	_, err = io.ReadAll(output)
	require.NoError(t, err, "the pipe closes once the command has gone")
}
