package task

import "time"

// Scenario holds the keys of a task that set up its trials.
type Scenario struct {
	// Now is the mocked world's fixed time, such as 2026-06-30T09:00:00+08:00.
	Now string `yaml:"now,omitempty"`
	// World is the state that each trial starts from: named lists of records, and any other values.
	World JSON `yaml:"world,omitempty"`
	// Given lists changes to the world that are made before each trial.
	Given []Operation `yaml:"given,omitempty"`
	// Files are put into the trial's folder, by their path there.
	Files map[string]InputFile `yaml:"files,omitempty"`
	// AllowHosts names real hosts that the agent may reach besides model APIs: host, host:port or *.domain.
	AllowHosts []string `yaml:"allow_hosts,omitempty"`
	// Faults make calls go wrong.
	Faults []Fault `yaml:"faults,omitempty"`
	// InputVariants are other forms of the input, which later trials take in turn.
	InputVariants []InputVariant `yaml:"input_variants,omitempty"`
	// User carries the conversation on after the agent's first answer.
	User User `yaml:"user,omitempty"`
	// Hooks are shell commands that run around each trial.
	Hooks Hooks `yaml:"hooks,omitempty"`
	// Timeout ends a trial that takes longer, such as 90s.
	Timeout time.Duration `yaml:"timeout,omitempty" min:"0"`
}

// InputFile is a file that a trial starts with.
type InputFile struct {
	// Text is the file's content.
	Text string `yaml:"text,omitempty" short:"true"`
	// From names a file or folder of the suite to copy, relative to the task's file.
	From string `yaml:"from,omitempty"`
}

// InputVariant is another form of a task's input.
type InputVariant struct {
	// Text is a rewording that replaces the input.
	Text string `yaml:"text,omitempty" short:"true"`
	// Reorder puts the input's sentences, or the items of its lists, in another order.
	Reorder bool `yaml:"reorder,omitempty"`
	// Noise is an irrelevant remark to add, or "auto" for a built-in one.
	Noise string `yaml:"noise,omitempty"`
}

// User is the person whom the agent talks to.
type User struct {
	// Replies are scripted messages. After each answer the first unused one that applies is sent.
	Replies []Reply `yaml:"replies,omitempty"`
	// Persona tells a model whom to play when no reply applies.
	Persona string `yaml:"persona,omitempty"`
	// MaxTurns is the most messages that the user sends, the input included. The default is 10.
	MaxTurns int `yaml:"max_turns,omitempty" min:"1"`
}

// Reply is a scripted message. Every condition that is given must hold.
type Reply struct {
	// Say is the message.
	Say string `yaml:"say,omitempty" short:"true"`
	// IfAsked requires that the agent's answer asked the user something, or with false that it did not.
	IfAsked *bool `yaml:"if_asked,omitempty"`
	// IfSaid requires that the answer holds one of these words, in any case.
	IfSaid []string `yaml:"if_said,omitempty"`
	// IfCalled requires that this mocked tool has been called successfully.
	IfCalled string `yaml:"if_called,omitempty"`
	// UnlessCalled requires that this mocked tool has not been called successfully.
	UnlessCalled string `yaml:"unless_called,omitempty"`
}

// Hooks restore whatever lies outside the mocked world.
type Hooks struct {
	// Setup runs before each trial.
	Setup string `yaml:"setup,omitempty"`
	// Teardown runs after each trial, however it ended.
	Teardown string `yaml:"teardown,omitempty"`
	// Parallel lets the trial run beside others that have hooks. By default they take turns.
	Parallel bool `yaml:"parallel,omitempty"`
}
