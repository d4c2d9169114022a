package world

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/strictyaml"
	"github.com/wirescore/wirescore/scoring/task"
)

// defaultNow is the time in a world that names none.
const defaultNow = "2026-01-05T09:00:00Z"

// Plan is a task's world, checked and compiled. Every trial of the task starts from it.
type Plan struct {
	task     *task.Task
	programs programs
	now      time.Time
	snapshot record
	tools    map[string]*tool
	routes   []route
}

// tool is a mocked tool.
type tool struct {
	task.Tool
	name string
	// schema is nil for a tool that accepts anything.
	schema *task.Schema
}

// Prepare makes a plan for each task. The error names every mistake once, with its file and line.
func Prepare(tasks ...*task.Task) ([]*Plan, error) {
	c := compiler{programs: programs{}, schemas: map[string]*task.Schema{}}
	plans := make([]*Plan, len(tasks))
	for i, t := range tasks {
		plans[i] = c.plan(t)
	}
	return plans, errors.Join(c.problems...)
}

// Now is the world's fixed time.
func (p *Plan) Now() time.Time { return p.now }

// compiler shares its work between tasks, which mostly extend one world.
type compiler struct {
	programs programs
	schemas  map[string]*task.Schema
	task     *task.Task
	problems []error
	failures int
}

func (c *compiler) check(at task.Place, suggestion string, err error) {
	if err == nil {
		return
	}
	c.failures++
	problem := c.task.Problem(at, suggestion, "%v", err)
	if !slices.ContainsFunc(c.problems, func(known error) bool { return known.Error() == problem.Error() }) {
		c.problems = append(c.problems, problem)
	}
}

func (c *compiler) plan(t *task.Task) *Plan {
	c.task, c.failures = t, 0
	p := &Plan{task: t, programs: c.programs, snapshot: record{}, tools: map[string]*tool{}}
	if state, ok := decode(t.World).(record); ok {
		p.snapshot = state
	}
	var err error
	p.now, err = parseNow(t.Now)
	c.check(task.At("now"), "write it as 2026-06-30 or 2026-06-30T09:00:00+08:00", err)
	for _, name := range slices.Sorted(maps.Keys(t.Tools)) {
		if len(t.Tools[name].Responses) == 0 {
			continue
		}
		p.tools[name] = c.tool(name, t.Tools[name])
		if source := t.Tools[name].HTTP; source != "" {
			r, err := parseRoute(source, p.tools[name])
			c.check(task.At("tools", name, "http"), "write it as GET https://shop.test/orders/{id}", err)
			p.routes = append(p.routes, r)
		}
	}
	slices.SortStableFunc(p.routes, func(a, b route) int { return a.variables() - b.variables() })
	for i := range t.Given {
		if c.operation(task.At("given", i), &t.Given[i], nil); c.failures == 0 {
			c.check(task.At("given", i), "", p.arrange(t.Given[i:i+1]))
		}
	}
	return p
}

// arrange applies one entry of given to the snapshot.
func (p *Plan) arrange(change []task.Operation) error {
	before := encode(p.snapshot[change[0].Collection()])
	if err := p.programs.applyAll(change, newScope(p.snapshot, record{}, p.now)); err != nil {
		return err
	}
	if slices.Equal(before, encode(p.snapshot[change[0].Collection()])) {
		return fmt.Errorf("this changes nothing in %s", change[0].Collection())
	}
	return nil
}

func parseNow(source string) (time.Time, error) {
	if source == "" {
		source = defaultNow
	}
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"Z07:00", "Z0700", ""} {
			if now, err := time.Parse(time.DateOnly+clock+zone, strings.Replace(source, " ", "T", 1)); err == nil {
				return now, nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time", source)
}

func (c *compiler) tool(name string, declared task.Tool) *tool {
	at, mocked := task.At("tools", name), &tool{Tool: declared, name: name}
	if declared.InputSchema != nil {
		mocked.schema = c.schema(at, declared.InputSchema)
	}
	for i := range declared.Responses {
		response, at := &declared.Responses[i], at.In("responses", i)
		c.check(at.In("when"), "", c.programs.compile(response.When))
		c.check(at.In("result"), "", c.programs.compileTemplate(decode(response.Result)))
		c.check(at.In("error"), "", c.programs.compileTemplate(response.Error))
		c.check(at.In("not_found"), "", c.programs.compileTemplate(response.NotFound))
		c.operation(at, &response.Operation, mocked)
		for j := range response.Then {
			c.operation(at.In("then", j), &response.Then[j], mocked)
		}
	}
	return mocked
}

func (c *compiler) schema(at task.Place, source task.JSON) *task.Schema {
	if c.schemas[string(source)] == nil {
		schema, err := task.CompileSchema(source)
		if err == nil && gjson.GetBytes(source, "type").Str != "object" {
			err = errors.New("a tool's input_schema must have type: object")
		}
		if c.check(at, "a parameter's type is string, integer, number, boolean, array or object", err); err == nil {
			c.schemas[string(source)] = schema
		}
	}
	return c.schemas[string(source)]
}

func (c *compiler) operation(at task.Place, op *task.Operation, of *tool) {
	c.check(at.In("where"), "", c.programs.compile(op.Where))
	c.check(at.In("set"), "", c.programs.compileTemplate(decode(op.Set)))
	if of == nil || of.Parameters == nil {
		return
	}
	// A misspelt argument would silently filter nothing.
	known := slices.Sorted(maps.Keys(gjson.ParseBytes(of.Parameters).Map()))
	used := slices.Concat(slices.Collect(maps.Values(op.Between))...)
	used = slices.AppendSeq(slices.AppendSeq(used, maps.Values(op.By)), maps.Keys(op.Search))
	for _, name := range slices.Sorted(slices.Values(used)) {
		if !slices.Contains(known, name) {
			c.check(at, strictyaml.Suggest(name, known), fmt.Errorf("%s has no parameter %q", of.name, name))
		}
	}
}
