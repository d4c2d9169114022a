package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// transcript is a run with its labels. Indexes count messages from 0.
type transcript struct {
	Messages json.RawMessage
	Labels   struct {
		Reward      *float64
		Instruction string   `json:"user_instruction"`
		Outputs     []string `json:"expected_outputs"`
		Actions     []struct {
			Name      string
			Arguments json.RawMessage
		} `json:"expected_actions"`
		Repetition []int `json:"repetition_messages"`
		RootCause  *struct {
			Message int
			Agent   string
		} `json:"root_cause"`
	}
}

func readTranscripts(path string) ([]transcript, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var runs []transcript
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var run transcript
		if err := decoder.Decode(&run); err != nil {
			return nil, fmt.Errorf("%s: run %d: %w", path, len(runs)+1, err)
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (t transcript) rewarded() bool { return t.Labels.Reward != nil && *t.Labels.Reward == 1 }

// sustainedRepetition looks for three labelled calls in a row. A result stands between each two.
func (t transcript) sustainedRepetition() bool {
	marked := t.Labels.Repetition
	return slices.ContainsFunc(marked, func(i int) bool { return slices.Contains(marked, i+2) && slices.Contains(marked, i+4) })
}

func (t transcript) calls() []gjson.Result {
	return gjson.GetBytes(t.Messages, "#.tool_calls.#.function|@flatten").Array()
}

func (t transcript) threeIdenticalCalls() bool {
	calls := t.calls()
	for i := 2; i < len(calls); i++ {
		if calls[i].Raw == calls[i-1].Raw && calls[i].Raw == calls[i-2].Raw {
			return true
		}
	}
	return false
}

// isRootCause compares by model call: a tool's result belongs to the call that asked for it.
func (t transcript) isRootCause(d *scoring.Document) bool {
	roles, labelled := gjson.GetBytes(t.Messages, "#.role").Array(), t.Labels.RootCause.Message
	diagnosis := d.Scorecard.Diagnosis
	if diagnosis == nil || diagnosis.Step == nil || labelled >= len(roles) || roles[labelled].Str == "user" {
		return false
	}
	var want, got int
	for _, role := range roles[:labelled+1] {
		want += count(role.Str == "assistant")
	}
	for _, s := range d.Steps[:*diagnosis.Step+1] {
		got += count(s.Kind == step.KindLLM)
	}
	return got == want
}

// task expects exactly the labelled writes and outputs.
func (t transcript) task(id string, writePrefixes []string) map[string]any {
	tools, writes := map[string]any{}, []any{}
	declare := func(name string) bool {
		isWrite := slices.ContainsFunc(writePrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		tools[name] = map[string]string{"effect": map[bool]string{true: "write", false: "read"}[isWrite]}
		return isWrite
	}
	for _, call := range t.calls() {
		declare(call.Get("name").Str)
	}
	for _, action := range t.Labels.Actions {
		if declare(action.Name) {
			writes = append(writes, map[string]any{"tool": action.Name, "args": action.Arguments})
		}
	}
	return map[string]any{
		"task_id": id, "input": t.Labels.Instruction, "tools": tools,
		"expected": map[string]any{"must_contain": t.Labels.Outputs, "writes": writes},
	}
}

// scoreAll gives the runs to wirescore score, and returns their documents in order.
func scoreAll(binary string, runs []transcript, writes []string) ([]*scoring.Document, error) {
	dir, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var lines, tasks bytes.Buffer
	for i, run := range runs {
		id := strconv.Itoa(i)
		line := map[string]any{"id": id, "messages": run.Messages}
		if run.Labels.Reward != nil {
			line["task"] = "task_" + id
			tasks.WriteString("---\n")
			err = errors.Join(err, json.NewEncoder(&tasks).Encode(run.task("task_"+id, writes)))
		}
		err = errors.Join(err, json.NewEncoder(&lines).Encode(line))
	}
	runsPath, tasksPath := filepath.Join(dir, "runs.jsonl"), filepath.Join(dir, "tasks.yaml")
	if err = errors.Join(err, os.WriteFile(runsPath, lines.Bytes(), 0o600), os.WriteFile(tasksPath, tasks.Bytes(), 0o600)); err != nil {
		return nil, err
	}
	command := exec.Command(binary, "score", runsPath, "--json")
	if tasks.Len() > 0 {
		command.Args = append(command.Args, "--tasks", tasksPath)
	}
	command.Env, command.Stderr = append(os.Environ(), "WIRESCORE_DATA="+dir), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s score: %w", binary, err)
	}
	return inOrder(output, len(runs))
}

func inOrder(output []byte, runs int) ([]*scoring.Document, error) {
	documents := make([]*scoring.Document, runs)
	for line := range bytes.Lines(output) {
		document := new(scoring.Document)
		if err := json.Unmarshal(line, document); err != nil {
			return nil, err
		}
		if i, err := strconv.Atoi(document.ID); err == nil && i >= 0 && i < runs {
			documents[i] = document
		}
	}
	if missing := slices.Index(documents, nil); missing >= 0 {
		return nil, fmt.Errorf("run %d was not scored", missing+1)
	}
	return documents, nil
}
