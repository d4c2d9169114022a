package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/demo"
	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Score four runs of a built-in agent, with no key or network",
		Example: "  wirescore demo && wirescore ui",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.demo(cmd) },
	}
}

func (a *app) demo(cmd *cobra.Command) (err error) {
	user, err := a.settings()
	if err != nil {
		return err
	}
	tasks, err := task.LoadFS(demo.Tasks)
	if err != nil {
		return err
	}
	upstream := demo.StartUpstream()
	defer upstream.Close()

	// The demo shares the user's store, but not their rubric or company proxy.
	config := &settings.Settings{DataDir: user.DataDir, Retention: user.Retention}
	config.Proxy.Upstream = "direct"
	eng, err := engine.Start(cmd.Context(), engine.Options{Tasks: tasks, Version: buildVersion(), TapOptions: engine.TapOptions{
		Settings: config, Source: step.SourceDemo, Roots: upstream.Roots(), Logger: newLogger(cmd, slog.LevelWarn),
	}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, eng.Shutdown(childDrain)) }()

	p := terminal.NewPrinter(cmd.OutOrStdout())
	p.Linef("The model in this demo is scripted. The rest is real: HTTPS and MCP traffic on")
	p.Linef("loopback passes through the proxy, and the Collector scores it.")
	for i, scenario := range demo.Scenarios() {
		input := tasks.Get(scenario.TaskID).Input
		doc, err := playScenario(cmd.Context(), eng, upstream, scenario, input)
		if err != nil {
			return err
		}
		p.Linef("\n%s  %q\n", p.Paint(terminal.Bold, fmt.Sprintf("%d. %s", i+1, scenario.Title)), input)
		p.Scorecard(doc)
	}
	p.Linef("\nBrowse these runs:     wirescore ui")
	p.Linef("Score your own agent:  wirescore run -- python agent.py")
	return nil
}

func playScenario(ctx context.Context, eng *engine.Engine, upstream *demo.Upstream, scenario demo.Scenario, input string) (*scoring.Document, error) {
	run := eng.OpenRun(step.Labels{Agent: "demo", Task: scenario.TaskID})
	transport := &http.Transport{Proxy: http.ProxyURL(run.Access().URL()), TLSClientConfig: &tls.Config{RootCAs: eng.CA.Pool()}}
	defer transport.CloseIdleConnections()
	if err := upstream.RunAgent(ctx, &http.Client{Transport: transport}, scenario, input); err != nil {
		return nil, err
	}
	return run.Close(ctx, step.Ending{CloseReason: step.ClosedExit, ExitCode: new(0)})
}
