package runner

import (
	"net/url"
	"os"
	"slices"

	"github.com/wirescore/wirescore/internal/runner/agent"
)

// learnSecrets teaches the redactor the keys in the agents' variables and arguments.
func (r *Runner) learnSecrets() {
	environment := os.Environ()
	for _, variant := range r.options.Variants {
		environment = append(environment, "API_KEY="+os.Getenv(variant.Agent.KeyEnv))
		for name, value := range variant.Agent.Env {
			environment = append(environment, name+"="+value)
		}
		r.engine.Redactor.LearnProcess(nil, slices.Concat(variant.Agent.Command, variant.Agent.Args))
	}
	r.engine.Redactor.LearnProcess(environment, nil)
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
