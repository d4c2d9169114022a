# goreleaser release --snapshot --clean builds every archive into dist/.
version: 2
project_name: wirescore

builds:
  - main: ./cmd/wirescore
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/wirescore/wirescore/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE*, README*, CHANGELOG*, docs, configs/*.yaml, configs/*.json]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  # Named here, so that a checkout without a remote can build the archives too.
  github: {owner: wirescore, name: wirescore}
  draft: true
