package configs

import _ "embed" // for the default pipeline

// Collector is the default pipeline, in the Collector's own format.
//
//go:embed collector.yaml
var Collector string
