package strictyaml

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Field is a key that a struct accepts.
type Field struct {
	reflect.StructField
	Key string
	// Owner is the struct that declares the field, which may be an inlined one.
	Owner reflect.Type
	// Rest marks an inlined map, which takes every other key.
	Rest bool
}

// OneOf lists the field's allowed values, if it limits them.
func (f Field) OneOf() []string {
	if values := f.Tag.Get("oneof"); values != "" {
		return strings.Split(values, ",")
	}
	return nil
}

// Short reports whether a bare scalar in place of the struct sets this field.
func (f Field) Short() bool { return f.Tag.Get("short") != "" }

var fieldCache sync.Map

// Fields lists the keys of a struct, with those of its inlined structs.
func Fields(t reflect.Type) []Field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]Field)
	}
	var fields []Field
	for field := range t.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		inline := slices.Contains(strings.Split(options, ","), "inline")
		switch {
		case key == "-" || !field.IsExported() && !field.Anonymous:
		case inline && field.Type.Kind() != reflect.Map:
			fields = append(fields, Fields(pointee(field.Type))...)
		default:
			fields = append(fields, Field{field, cmp.Or(key, strings.ToLower(field.Name)), t, inline})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}
