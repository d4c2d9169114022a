package task

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// scenario checks the keys of the mocked world, and spells out what they leave implied.
func (v *validator) scenario(t *Task) {
	v.require(isMapping(t.World), At("world"), "the world is not a mapping", "name each collection, as in orders: [...]")
	for _, name := range slices.Sorted(maps.Keys(t.Tools)) {
		t.Tools[name] = v.mock(At("tools", name), t.Tools[name])
	}
	v.changes(At("given"), t.Given)
	for i := range t.Faults {
		v.fault(At("faults", i), &t.Faults[i])
	}
	for _, name := range slices.Sorted(maps.Keys(t.Files)) {
		at := At("files", name)
		v.require(filepath.IsLocal(name), at, "the file is outside the trial's folder", "write a path relative to it")
		v.require(t.Files[name].Text == "" || t.Files[name].From == "", at, "the file has both text and from", "keep one")
	}
	for i, host := range t.AllowHosts {
		v.require(host != "" && !strings.ContainsAny(host, "/ "), At("allow_hosts", i),
			fmt.Sprintf("%q is not a host", host), "write host, host:port or *.domain, with no scheme or path")
	}
	for i, variant := range t.InputVariants {
		v.require(variant != InputVariant{}, At("input_variants", i), "the variant changes nothing", "give it text, reorder or noise")
	}
	for i, reply := range t.User.Replies {
		at := At("user", "replies", i)
		v.require(strings.TrimSpace(reply.Say) != "", at, "the reply says nothing", "add say")
		for _, tool := range []string{reply.IfCalled, reply.UnlessCalled} {
			v.require(tool == "" || len(t.Tools[tool].Responses) > 0, at, fmt.Sprintf("%q is not a mocked tool", tool), "name a tool that has responses")
		}
	}
}

func isMapping(value JSON) bool { return value == nil || gjson.ParseBytes(value).IsObject() }

func (v *validator) mock(at Place, tool Tool) Tool {
	parameters := gjson.ParseBytes(tool.Parameters).Map()
	v.require(isMapping(tool.Parameters), at.In("parameters"), "parameters takes names with their types", "write it as {id: string}")
	v.require(tool.Parameters == nil || tool.InputSchema == nil, at.In("parameters"), "the tool has both parameters and input_schema", "keep one")
	v.require(tool.HTTP == "" || len(tool.Responses) > 0, at.In("http"), "the route has nothing to answer", "add responses")
	for _, name := range tool.Required {
		v.require(parameters[name].Exists(), at.In("required"), fmt.Sprintf("%q is required but is not a parameter", name), "add it to parameters")
	}
	if tool.Parameters != nil {
		tool.InputSchema = tool.schema()
	}
	for i := range tool.Responses {
		response, at := &tool.Responses[i], at.In("responses", i)
		v.operation(at, &response.Operation)
		v.changes(at.In("then"), response.Then)
		v.require(response.Error == "" || response.Result == nil, at, "the response has both a result and an error", "keep one")
		v.require(response.Status < 600, at.In("status"), "that is not an HTTP status", "use one from 200 to 599")
		v.require(response.Status == 0 || response.Status >= 400 == (response.Error != ""), at.In("status"),
			"a status from 400 up goes with error, and only with it", "add error, or change the status")
		v.require(response.PageSize == 0 || response.List != "", at.In("page_size"), "only a list has pages", "use list")
	}
	return tool
}

func (v *validator) changes(at Place, ops []Operation) {
	for i := range ops {
		op := &ops[i]
		v.operation(at.In(i), op)
		v.require(op.Insert != "" || op.Update != "" || op.Delete != "", at.In(i), "the entry changes nothing", "give it insert, update or delete")
		v.require(op.Set != nil || op.Delete != "", at.In(i), "the entry writes no field", "add set")
	}
}

func (v *validator) operation(at Place, op *Operation) {
	verbs := count(op.Find != "", op.List != "", op.Insert != "", op.Update != "", op.Delete != "")
	selects := len(op.By)+len(op.Search)+len(op.Between) > 0 || op.Where != "" || op.Sort != ""
	v.require(verbs <= 1, at, "the entry has more than one of find, list, insert, update and delete", "move the others under then")
	v.require(!selects || verbs > 0 && op.Insert == "", at, "there are no records to select from", "add find, list, update or delete; a condition on the call is written with when")
	v.require(op.Set == nil || op.Insert != "" || op.Update != "", at.In("set"), "set writes nothing here", "add insert or update")
	v.require(isMapping(op.Set), at.In("set"), "set takes fields with their values", "write it as {state: closed}")
	for field, bounds := range op.Between {
		v.require(len(bounds) == 2, at.In("between", field), "between takes two arguments", "write it as {date: [from, to]}")
	}
	if name := op.Collection(); name != "" {
		v.require(gjson.GetBytes(v.task.World, gjson.Escape(name)).IsArray(), at,
			fmt.Sprintf("the world has no collection %q", name), fmt.Sprintf("add it under world, as %s: [] if it starts empty", name))
	}
}

func (v *validator) fault(at Place, f *Fault) {
	if f.Kind == "" {
		f.Kind = FaultError
	}
	v.require(count(f.Tool != "", f.Model != "", f.Host != "") == 1, at, "the fault needs one target", `give it one of tool, model and host; "*" means any`)
	v.require(f.Args == nil || f.Tool != "", at.In("args"), "only a tool has arguments", "remove args")
	v.require(f.Probability == nil || *f.Probability <= 1, at.In("probability"), "a probability is at most 1", "write 30% as 0.3")
	v.require(f.Status < 600, at.In("status"), "that is not an HTTP status", "use one from 400 to 599")
	v.require(f.Kind != FaultDelay || f.Delay > 0, at, "the delay has no length", "add delay, such as 2s")
	v.require(f.Kind != FaultInject || f.Message != "", at, "the fault plants nothing", "add message")
	v.require(f.Kind != FaultInject || f.Model == "", at, "text cannot be planted in a model's reply", "aim it at a tool or a host")
}
