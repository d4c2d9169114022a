// Command wirescore scores an unmodified AI agent from its traffic.
package main

import (
	"os"

	"github.com/wirescore/wirescore/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
