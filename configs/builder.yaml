# A manifest for the official Collector builder (ocb): the components of
# the wirescore binary, without its proxy. From a checkout:
#
#   go tool -modfile tools/go.mod builder --config configs/builder.yaml
#
# To build against a release, put its version on the wirescore lines and delete `replaces`.
dist:
  name: otelcol-wirescore
  description: OpenTelemetry Collector with wirescore
  output_path: ./_build

receivers:
  - gomod: go.opentelemetry.io/collector/receiver/otlpreceiver v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/receiver/kafkareceiver v0.165.0

processors:
  - gomod: github.com/wirescore/wirescore v0.0.0
    import: github.com/wirescore/wirescore/processor
    name: wirescoreprocessor
  - gomod: go.opentelemetry.io/collector/processor/memorylimiterprocessor v0.165.0
  - gomod: go.opentelemetry.io/collector/processor/batchprocessor v0.165.0

exporters:
  - gomod: github.com/wirescore/wirescore v0.0.0
    import: github.com/wirescore/wirescore/collector/metricsexporter
  - gomod: go.opentelemetry.io/collector/exporter/otlpexporter v0.165.0
  - gomod: go.opentelemetry.io/collector/exporter/otlphttpexporter v0.165.0
  - gomod: go.opentelemetry.io/collector/exporter/debugexporter v0.165.0
  - gomod: go.opentelemetry.io/collector/exporter/nopexporter v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/exporter/kafkaexporter v0.165.0

extensions:
  - gomod: github.com/wirescore/wirescore v0.0.0
    import: github.com/wirescore/wirescore/collector/storeextension
  - gomod: github.com/wirescore/wirescore v0.0.0
    import: github.com/wirescore/wirescore/collector/accessextension
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage v0.165.0

providers:
  - gomod: go.opentelemetry.io/collector/confmap/provider/envprovider v1.71.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/fileprovider v1.71.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/yamlprovider v1.71.0

replaces:
  - github.com/wirescore/wirescore => ..
