package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/step"
)

// Hints says why a run may lack calls that its agent meant to make, from what the proxy met.
func (t *Tap) Hints(run *step.Run) []string {
	return hints(run, t.Proxy.Stats(), t.CA.Path())
}

func hints(run *step.Run, stats proxy.Stats, caPath string) []string {
	var found []string
	sawModel := slices.ContainsFunc(run.Steps, func(s step.Step) bool { return s.Kind == step.KindLLM })
	if rejected := stats.Rejected; rejected.Count > 0 || !sawModel && stats.Abandoned.Count > 0 {
		found = append(found, fmt.Sprintf("The agent rejected wirescore's CA when it called %s. Its client does not read SSL_CERT_FILE\n"+
			"or the like: have it trust %s, or list the host under proxy.tunnel in the settings.",
			hosts(rejected, stats.Abandoned), caPath))
	}
	if untrusted := stats.UpstreamUntrusted; untrusted.Count > 0 {
		found = append(found, fmt.Sprintf("wirescore does not trust the certificate of %s: %s.\n"+
			"If it comes from a private CA, name that CA's file in SSL_CERT_FILE.", hosts(untrusted), untrusted.LastError))
	}
	if sawModel || len(found) > 0 {
		return found
	}
	return []string{"No model call was seen. " + whyNoModelCall(run, stats)}
}

func whyNoModelCall(run *step.Run, stats proxy.Stats) string {
	switch {
	case stats.Tunnelled.Count > 0:
		return fmt.Sprintf("Traffic to %s passed unopened; see proxy.tunnel in the settings.", hosts(stats.Tunnelled))
	case stats.UpstreamFailed.Count > 0:
		return fmt.Sprintf("The proxy could not reach %s: %s.", hosts(stats.UpstreamFailed), stats.UpstreamFailed.LastError)
	case run.CloseReason == step.ClosedInterrupted:
		return "The agent was interrupted first."
	case run.ExitCode != nil && *run.ExitCode != 0:
		return fmt.Sprintf("The agent exited with code %d, so it probably failed before calling one: see its own output.", *run.ExitCode)
	case stats.Requests > 0:
		return "The agent made other requests through the proxy, so its model client either\n" +
			"bypasses the proxy (NO_PROXY set by the agent, aiohttp without trust_env) or speaks an API that\n" +
			"wirescore does not decode (see docs/formats.md)."
	default:
		return "Nothing reached the proxy. If the agent did call a model, the likely causes are:\n" +
			"  - its client ignores HTTPS_PROXY (aiohttp without trust_env, urllib3, fetch before Node 24, Go for localhost);\n" +
			"  - the agent or its .env file sets NO_PROXY, or a proxy of its own.\n" +
			"For such a client, put $WIRESCORE_BASE_URL/https/HOST/PATH in place of its API's URL."
	}
}

func hosts(tallies ...proxy.Tally) string {
	var all []string
	for _, tally := range tallies {
		all = append(all, tally.Hosts...)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), ", ")
}
