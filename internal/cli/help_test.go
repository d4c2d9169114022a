package cli

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryCommandHasExamplesWhoseFlagsExist(t *testing.T) {
	root := newRoot()
	invocation := regexp.MustCompile(`wirescore ([^|>\n)]*)`)
	for pending := []*cobra.Command{root}; len(pending) > 0; pending = pending[1:] {
		command := pending[0]
		if pending = append(pending, command.Commands()...); command.Hidden {
			continue
		}
		assert.Contains(t, command.Example, command.CommandPath())
		for _, match := range invocation.FindAllStringSubmatch(command.Example, -1) {
			named, args, err := newRoot().Find(strings.Fields(match[1]))
			require.NoError(t, err, match[0])
			assert.NoError(t, named.ParseFlags(args), match[0])
		}
	}
}
