package world

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/scoring/task"
)

// toolError is a failure that the mocked service itself would report. Any
// other error is a mistake in the mock.
type toolError struct {
	status  int
	message string
}

func (e *toolError) Error() string { return e.message }

// errNotApplicable passes a call on to the tool's next response.
var errNotApplicable = errors.New("the response does not apply")

// respond works out one response. It changes in.World, whose collections and
// records it replaces rather than edits, since they are shared between trials.
func (p programs) respond(response *task.Response, in scope) (any, error) {
	op := &response.Operation
	picked, err := p.pick(op, &in)
	if err != nil {
		return nil, err
	}
	missing := len(picked) == 0 && cmp.Or(op.Find, op.Update, op.Delete) != ""
	applies, err := p.holds(response.When, in)
	switch {
	case missing && (applies || err != nil):
		return nil, p.notFound(response, in)
	case err != nil:
		return nil, err
	case !applies:
		return nil, errNotApplicable
	case response.Error != "":
		return nil, p.failure(cmp.Or(response.Status, http.StatusBadRequest), response.Error, in)
	}
	if err := p.change(op, picked, &in); err != nil {
		return nil, err
	}
	if err := p.applyAll(response.Then, in); err != nil {
		return nil, err
	}
	return p.result(response, in)
}

// applyAll carries out operations that answer nobody.
func (p programs) applyAll(ops []task.Operation, in scope) error {
	in.Parent = record{}
	maps.Copy(in.Parent, in.Row)
	for i := range ops {
		own := in
		picked, err := p.pick(&ops[i], &own)
		if err == nil {
			err = p.change(&ops[i], picked, &own)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pick selects an operation's records and puts them in scope.
func (p programs) pick(op *task.Operation, in *scope) ([]int, error) {
	if op.Collection() == "" || op.Insert != "" {
		return nil, nil
	}
	keys := slices.Sorted(maps.Values(op.By))
	if op.List == "" && len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return given(in.Args[key]) }) {
		return nil, &toolError{http.StatusBadRequest, "invalid arguments: missing " + strings.Join(keys, " or ")}
	}
	rows, _ := in.World[op.Collection()].([]any)
	picked, err := p.selected(op, rows, *in)
	in.focus(rows, picked)
	return picked, err
}

func (s *scope) focus(rows []any, picked []int) {
	s.Row, s.Rows, s.Total = nil, make([]any, len(picked)), len(picked)
	for i, position := range picked {
		s.Rows[i] = rows[position]
	}
	if len(picked) > 0 {
		s.Row, _ = s.Rows[0].(record)
	}
}

func (p programs) change(op *task.Operation, picked []int, in *scope) error {
	if cmp.Or(op.Insert, op.Update, op.Delete) == "" {
		return nil
	}
	rows, _ := in.World[op.Collection()].([]any)
	rows = slices.Clone(rows)
	switch {
	case op.Insert != "":
		row, err := p.edited(op, record{"id": nextID(rows)}, *in)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(rows, func(other any) bool { return same(field(other, "id"), row["id"]) }) {
			return &toolError{http.StatusConflict, fmt.Sprintf("%s: id %s already exists", op.Insert, encode(row["id"]))}
		}
		rows = append(rows, row)
		in.focus(rows, []int{len(rows) - 1})
	case op.Update != "":
		for _, position := range picked {
			in.Row, _ = rows[position].(record)
			row, err := p.edited(op, in.Row, *in)
			if err != nil {
				return err
			}
			rows[position] = row
		}
		in.focus(rows, picked)
	default:
		for _, position := range slices.Backward(slices.Sorted(slices.Values(picked))) {
			rows = slices.Delete(rows, position, position+1)
		}
	}
	in.World[op.Collection()] = rows
	return nil
}

// edited copies a record with an operation's values, or without any, with the
// call's arguments. A response's own insert takes both. A value that turns out
// missing leaves its field alone.
func (p programs) edited(op *task.Operation, old record, in scope) (record, error) {
	row := record{}
	maps.Copy(row, old)
	if op.Set == nil || op.Insert != "" && in.Parent == nil {
		keys := slices.Collect(maps.Values(op.By))
		for name, value := range in.Args {
			if value != nil && !slices.Contains(keys, name) {
				row[name] = value
			}
		}
	}
	set, _ := decode(op.Set).(record)
	for name, template := range set {
		value, err := p.render(template, in)
		if err != nil {
			return nil, err
		}
		if value != nil || template == nil {
			row[name] = value
		}
	}
	return row, nil
}

func (p programs) result(response *task.Response, in scope) (any, error) {
	listing := record{"total": in.Total}
	if size := response.PageSize; size > 0 {
		page, _ := strconv.Atoi(text(in.Args["page"]))
		page = min(max(page, 1), in.Total+1)
		listing["page"], listing["next_page"] = page, nil
		if page*size < in.Total {
			listing["next_page"] = page + 1
		}
		in.Rows = in.Rows[min((page-1)*size, in.Total):min(page*size, in.Total)]
	}
	shown := project(in.Rows, response.Fields)
	switch {
	case response.Result != nil:
		in.Rows = shown
		return p.render(decode(response.Result), in)
	case response.Collection() == "":
		return record{"ok": true}, nil
	case response.Delete != "":
		return record{"deleted": in.Total}, nil
	case response.List != "" || response.Update != "" && in.Total > 1:
		listing["items"] = shown
		return listing, nil
	default:
		return shown[0], nil
	}
}

func (p programs) notFound(response *task.Response, in scope) error {
	if response.NotFound != "" {
		return p.failure(http.StatusNotFound, response.NotFound, in)
	}
	var wanted []string
	for _, name := range slices.Sorted(maps.Keys(response.By)) {
		if value := in.Args[response.By[name]]; given(value) {
			wanted = append(wanted, name+" "+string(encode(value)))
		}
	}
	what := cmp.Or(strings.Join(wanted, " and "), "a match")
	return &toolError{http.StatusNotFound, fmt.Sprintf("not found: %s has no record with %s", response.Collection(), what)}
}

func (p programs) failure(status int, template string, in scope) error {
	message, err := p.render(template, in)
	if err != nil {
		return err
	}
	return &toolError{status, text(message)}
}
