// Command generate writes the Grafana dashboards, and the alerts for both Grafana and Prometheus.
package main

//go:generate go run .

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"gopkg.in/yaml.v3"
)

// Paths are relative to root.
const (
	root               = "../.."
	prometheusRuleFile = "configs/alerts.yaml"
	grafanaRuleFile    = "dashboards/provisioning/alerting/wirescore.yaml"
)

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(filepath.Join(root, path), content, 0o644); err != nil {
			log.Fatalf("%v; run 'go generate ./dashboards/...'", err)
		}
	}
}

// generate returns the content of each file by its path.
func generate() (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, b := range boards {
		built, err := b.builder().Build()
		if err == nil {
			files[b.path()], err = encodeJSON(built)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", b.path(), err)
		}
	}
	grafana, err := grafanaRules()
	if err != nil {
		return nil, err
	}
	for path, rules := range map[string]any{prometheusRuleFile: prometheusRules(), grafanaRuleFile: grafana} {
		if files[path], err = encodeYAML(rules); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return files, nil
}

func encodeJSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}

func encodeYAML(value any) ([]byte, error) {
	out := bytes.NewBufferString("# Generated from dashboards/generate/alerts.go by `go generate ./dashboards/...`.\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := encoder.Encode(value)
	return out.Bytes(), err
}
