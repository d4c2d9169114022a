package configs

import _ "embed" // for the schema

// TaskSchema is the JSON Schema of a task file, for editors. It is generated from the types of scoring/task.
//
//go:generate go test ../scoring/task -run TestEditorSchema -update
//go:embed task.schema.json
var TaskSchema []byte
