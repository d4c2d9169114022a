package collector

import (
	"cmp"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

// The manifest has the binary's components at the binary's versions. It lacks the
// receiver that needs a proxy in the same process.
func TestTheBuilderManifestMatchesTheBinary(t *testing.T) {
	source, err := parser.ParseFile(token.NewFileSet(), "components.go", nil, parser.ImportsOnly)
	require.NoError(t, err)
	var inBinary []string
	isComponent := regexp.MustCompile(`(receiver|processor|exporter|extension|storage)$`)
	for _, imported := range source.Imports {
		if path := strings.Trim(imported.Path.Value, `"`); isComponent.MatchString(path) && !strings.HasSuffix(path, "/memoryreceiver") {
			inBinary = append(inBinary, path)
		}
	}

	text, err := os.ReadFile("../configs/builder.yaml")
	require.NoError(t, err)
	goMod, err := os.ReadFile("../go.mod")
	require.NoError(t, err)
	var manifest map[string]yaml.Node
	require.NoError(t, yaml.Unmarshal(text, &manifest))
	var inManifest []string
	for _, section := range []string{"receivers", "processors", "exporters", "extensions"} {
		var entries []struct{ Gomod, Import string }
		require.NoError(t, new(manifest[section]).Decode(&entries))
		for _, entry := range entries {
			module, _, _ := strings.Cut(entry.Gomod, " ")
			if entry.Import == "" {
				assert.Contains(t, string(goMod), entry.Gomod)
			}
			inManifest = append(inManifest, cmp.Or(entry.Import, module))
		}
	}
	assert.ElementsMatch(t, inBinary, inManifest)
}
