package cli

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts the product and a test agent on PATH, for scripts and for tests that start processes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"wirescore": func() { os.Exit(Main()) },
		"leaky":     func() { os.Exit(leakyAgent(os.Args[1:])) },
		"agent":     func() { os.Exit(testAgent(os.Args[1:])) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			model := startTestModel(t)
			env.Vars = append(env.Vars, model.environment(env.WorkDir+"/.data")...)
			return nil
		},
	})
}
