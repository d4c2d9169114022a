package task

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
)

// Mock holds the keys of a tool that make it a mock.
type Mock struct {
	// Parameters is a short form of input_schema: for each name a type, a list of allowed values, or a JSON Schema.
	Parameters JSON `yaml:"parameters,omitempty"`
	// Required names the parameters that a call must give.
	Required []string `yaml:"required,omitempty"`
	// HTTP also serves the tool at a route, such as GET https://shop.test/orders/{id}.
	HTTP string `yaml:"http,omitempty"`
	// Responses are what the mocked tool answers. The first that applies is used.
	Responses []Response `yaml:"responses,omitempty"`
}

// Response is one answer of a mocked tool.
type Response struct {
	// Args is a pattern that the arguments must fit for the response to apply.
	Args *Pattern `yaml:"args,omitempty"`
	// When is an expression that must hold for the response to apply.
	When string `yaml:"when,omitempty"`
	// Times is how many calls the response answers before it is used up.
	Times     int `yaml:"times,omitempty" min:"1"`
	Operation `yaml:",inline"`
	// Then lists further changes that the call makes.
	Then []Operation `yaml:"then,omitempty"`
	// Fields keeps only these fields of each record returned.
	Fields []string `yaml:"fields,omitempty"`
	// PageSize splits a list into pages, which the argument page selects.
	PageSize int `yaml:"page_size,omitempty" min:"1"`
	// Result is what the tool returns, in which ${…} is an expression.
	Result JSON `yaml:"result,omitempty" short:"true"`
	// Error makes the call fail with this message, and change nothing.
	Error string `yaml:"error,omitempty"`
	// NotFound is the error's message when no record is selected.
	NotFound string `yaml:"not_found,omitempty"`
	// Status is the HTTP status of the reply on a route.
	Status int `yaml:"status,omitempty" min:"200"`
}

// Operation reads or changes one collection of the world.
type Operation struct {
	// Find names a collection to read one record from.
	Find string `yaml:"find,omitempty"`
	// List names a collection to read all selected records from.
	List string `yaml:"list,omitempty"`
	// Insert names a collection to add a record to.
	Insert string `yaml:"insert,omitempty"`
	// Update names a collection whose selected records change.
	Update string `yaml:"update,omitempty"`
	// Delete names a collection whose selected records are removed.
	Delete string `yaml:"delete,omitempty"`

	// By selects records whose fields equal arguments: a list of names, or a mapping from field to argument.
	By Bindings `yaml:"by,omitempty"`
	// Search maps an argument to the fields in which each of its words must occur.
	Search map[string][]string `yaml:"search,omitempty"`
	// Between maps a field to the two arguments that bound it.
	Between map[string][]string `yaml:"between,omitempty"`
	// Where is an expression that a selected row must satisfy.
	Where string `yaml:"where,omitempty"`
	// Sort orders the records by a field, descending if it starts with a minus.
	Sort string `yaml:"sort,omitempty"`
	// Set gives the fields that an insert or update writes, in which ${…} is an expression.
	Set JSON `yaml:"set,omitempty"`
}

// Collection names what the operation works on. It is empty if there is no operation.
func (o *Operation) Collection() string { return cmp.Or(o.Find, o.List, o.Insert, o.Update, o.Delete) }

// Bindings maps a record's fields to the arguments that they must equal.
type Bindings map[string]string

// UnmarshalYAML implements [yaml.Unmarshaler].
func (b *Bindings) UnmarshalYAML(node *yaml.Node) error {
	*b = Bindings{}
	return b.add(gjson.ParseBytes(appendJSON(nil, node)))
}

func (b Bindings) add(entry gjson.Result) error {
	if entry.Type == gjson.String {
		b[entry.Str] = entry.Str
		return nil
	}
	for field, item := range entry.ForEach {
		switch {
		case entry.IsArray():
			if err := b.add(item); err != nil {
				return err
			}
		case item.Type == gjson.String:
			b[field.Str] = item.Str
		default:
			return errors.New("write names, as in [id, state], or fields with their arguments, as in {id: order_id}")
		}
	}
	return nil
}

// schema spells out the tool's parameters as a JSON Schema.
func (m *Mock) schema() JSON {
	schema := []byte(`{"type":"object","properties":{`)
	separator := ""
	for name, parameter := range gjson.ParseBytes(m.Parameters).ForEach {
		definition := parameter.Raw
		if parameter.IsArray() {
			definition = `{"enum":` + definition + `}`
			if parameter.Get("0").Type == gjson.String {
				definition = `{"type":"string",` + definition[1:]
			}
		} else if !parameter.IsObject() {
			definition = `{"type":` + definition + `}`
		}
		schema = fmt.Appendf(schema, "%s%s:%s", separator, name.Raw, definition)
		separator = ","
	}
	schema = append(schema, `},"required":[`...)
	for i, name := range m.Required {
		if i > 0 {
			schema = append(schema, ',')
		}
		schema = gjson.AppendJSONString(schema, name)
	}
	return append(schema, `],"additionalProperties":false}`...)
}
