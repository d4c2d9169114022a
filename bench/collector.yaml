# A manifest for the Collector builder: wirescore's processor beside tail sampling. setup.sh builds it.
dist:
  name: otelcol
  output_path: ./_build/bench

receivers:
  - gomod: go.opentelemetry.io/collector/receiver/otlpreceiver v0.165.0

processors:
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/processor/tailsamplingprocessor v0.165.0
  - gomod: github.com/wirescore/wirescore v0.0.0
    import: github.com/wirescore/wirescore/processor
    name: wirescoreprocessor

exporters:
  - gomod: go.opentelemetry.io/collector/exporter/nopexporter v0.165.0

providers:
  - gomod: go.opentelemetry.io/collector/confmap/provider/envprovider v1.71.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/yamlprovider v1.71.0

replaces:
  - github.com/wirescore/wirescore => ../..
