package runner

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/runner/agent"
)

// learnSecrets teaches the redactor the keys in the agents' variables and URLs.
// An agent that prints its environment shows keys that never cross the proxy.
func (r *Runner) learnSecrets() {
	learn := func(name, value string) {
		if slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD"}, func(end string) bool { return strings.HasSuffix(strings.ToUpper(name), end) }) {
			r.engine.Redactor.Learn(http.Header{"X-Api-Key": {value}}, nil)
		}
	}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		learn(name, value)
	}
	for _, variant := range r.options.Variants {
		learn("KEY", os.Getenv(variant.Agent.KeyEnv))
		for name, value := range variant.Agent.Env {
			learn(name, value)
		}
		argv := slices.Concat(variant.Agent.Command, variant.Agent.Args)
		for i, arg := range argv {
			if flag, value, joined := strings.Cut(arg, "="); joined {
				learn(flag, value)
			} else if strings.HasPrefix(arg, "-") && i+1 < len(argv) {
				learn(arg, argv[i+1])
			}
		}
	}
}

// describe gives an agent's command or URL as it may be stored.
func (r *Runner) describe(spec agent.Spec) []string {
	if address, err := url.Parse(spec.URL); err == nil && spec.URL != "" {
		return []string{r.engine.Redactor.URL(address)}
	}
	argv := slices.Concat(spec.Command, spec.Args)
	for i := range argv {
		argv[i] = r.engine.Redactor.String(argv[i])
	}
	return argv
}
