// Package configs embeds the default configuration files.
package configs

import _ "embed"

// Rubric is the default rubric.
//
//go:embed rubric.yaml
var Rubric []byte

// Prices is the default price table.
//
//go:embed prices.yaml
var Prices []byte
