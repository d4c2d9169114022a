package task

// Mock holds the keys of a tool that make it a mock.
type Mock struct {
	// Responses are what the mocked tool answers.
	Responses []Response `yaml:"responses,omitempty"`
}

// Response is one answer of a mocked tool.
type Response struct {
	// Result is what the tool returns.
	Result JSON `yaml:"result,omitempty"`
}

// Scenario holds the keys of a task that set up its mocked world.
type Scenario struct {
	// Faults are injected into calls of mocked tools.
	Faults []Fault `yaml:"faults,omitempty"`
}

// Fault makes calls of a tool go wrong.
type Fault struct {
	// Tool is the tool whose calls go wrong.
	Tool string `yaml:"tool,omitempty"`
	// Kind says how they go wrong.
	Kind string `yaml:"kind,omitempty"`
	// Times is how many calls go wrong.
	Times int `yaml:"times,omitempty" min:"0"`
}
