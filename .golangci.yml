version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - intrange
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    # The import rules of docs/architecture.md. Tests may import anything.
    depguard:
      rules:
        step:
          files: ["**/step/**", "!$test"]
          deny:
            - {pkg: github.com/wirescore/wirescore, desc: step imports nothing of ours}
        scoring:
          files: ["**/scoring/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/wirescore/wirescore/step
            - github.com/wirescore/wirescore/scoring
            - github.com/wirescore/wirescore/configs
          deny:
            - {pkg: github.com/wirescore/wirescore, desc: scoring imports only step}
            - {pkg: go.opentelemetry.io/collector, desc: scoring is a plain library}
            - {pkg: net/http, desc: scoring uses no network}
            - {pkg: database/sql, desc: scoring uses no database}
        proxy:
          files: ["**/proxy/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/wirescore/wirescore/step
            - github.com/wirescore/wirescore/proxy
            - github.com/wirescore/wirescore/internal/jsonl
          deny:
            - {pkg: github.com/wirescore/wirescore, desc: only spans pass from the proxy to the rest}
            - {pkg: go.opentelemetry.io/collector, desc: the proxy runs without a Collector}
        processor:
          files: ["**/processor/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/wirescore/wirescore/step
            - github.com/wirescore/wirescore/scoring
            - github.com/wirescore/wirescore/processor
            - github.com/wirescore/wirescore/internal/jsonl
          deny:
            - {pkg: github.com/wirescore/wirescore, desc: the processor imports only step and scoring}
        store:
          files: ["**/store/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/wirescore/wirescore/step
            - github.com/wirescore/wirescore/scoring
            - github.com/wirescore/wirescore/store
          deny:
            - {pkg: github.com/wirescore/wirescore, desc: the store imports only step and scoring}
        collector:
          files: ["**/collector/**", "!$test"]
          deny:
            - {pkg: github.com/wirescore/wirescore/proxy, desc: only spans pass from the proxy to the Collector}
            - {pkg: github.com/wirescore/wirescore/internal, desc: the distribution is public}
        main:
          files: ["**/cmd/wirescore/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/wirescore/wirescore/internal/cli]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [bodyclose, unparam]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
