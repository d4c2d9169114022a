package step

import (
	"encoding/json"

	"go.opentelemetry.io/otel/attribute"
)

// field ties one span attribute to its place in a T, in both directions, so
// that the writer and the reader of spans cannot drift apart.
type field[T any] struct {
	key     attribute.Key
	content bool
	get     func(*T) (value attribute.Value, present bool)
	set     func(*T, attribute.Value)
}

type fields[T any] []field[T]

func (fs fields[T]) appendTo(dst []attribute.KeyValue, t *T, content bool) []attribute.KeyValue {
	for i := range fs {
		f := &fs[i]
		if f.content && !content {
			continue
		}
		if value, present := f.get(t); present {
			dst = append(dst, attribute.KeyValue{Key: f.key, Value: value})
		}
	}
	return dst
}

func byKey[T any](lists ...fields[T]) map[string]*field[T] {
	index := map[string]*field[T]{}
	for _, list := range lists {
		for i := range list {
			index[string(list[i].key)] = &list[i]
		}
	}
	return index
}

func addContentKeys[T any](keys map[string]bool, index map[string]*field[T]) {
	for key, f := range index {
		if f.content {
			keys[key] = true
		}
	}
}

func (f field[T]) asContent() field[T] {
	f.content = true
	return f
}

// valueField is left out of the span while it has its zero value.
func valueField[T any, V comparable](key attribute.Key, at func(*T) *V, write func(V) attribute.Value, read func(attribute.Value) V) field[T] {
	return field[T]{
		key: key,
		get: func(t *T) (attribute.Value, bool) {
			var zero V
			if value := *at(t); value != zero {
				return write(value), true
			}
			return attribute.Value{}, false
		},
		set: func(t *T, v attribute.Value) { *at(t) = read(v) },
	}
}

func textField[T any, S ~string](key attribute.Key, at func(*T) *S) field[T] {
	return valueField(key, at,
		func(s S) attribute.Value { return attribute.StringValue(string(s)) },
		func(v attribute.Value) S { return S(v.AsString()) })
}

func flagField[T any](key attribute.Key, at func(*T) *bool) field[T] {
	return valueField(key, at, attribute.BoolValue, attribute.Value.AsBool)
}

func intField[T any](key attribute.Key, at func(*T) *int) field[T] {
	return valueField(key, at, attribute.IntValue, func(v attribute.Value) int { return int(v.AsInt64()) })
}

// countField keeps zero apart from unknown.
func countField[T any, N int | int64](key attribute.Key, at func(*T) **N) field[T] {
	return valueField(key, at,
		func(n *N) attribute.Value { return attribute.Int64Value(int64(*n)) },
		func(v attribute.Value) *N {
			if v.Type() != attribute.INT64 {
				return nil
			}
			return new(N(v.AsInt64()))
		})
}

// rawField holds JSON. Other text is read as a JSON string, since a span may come from anyone.
func rawField[T any](key attribute.Key, at func(*T) *json.RawMessage) field[T] {
	return field[T]{
		key: key,
		get: func(t *T) (attribute.Value, bool) { return attribute.StringValue(string(*at(t))), len(*at(t)) > 0 },
		set: func(t *T, v attribute.Value) { *at(t) = Arguments(v.AsString()) },
	}
}

// listField holds a list as JSON. An empty list stays apart from none.
func listField[T, E any](key attribute.Key, at func(*T) *[]E) field[T] {
	return field[T]{
		key: key,
		get: func(t *T) (attribute.Value, bool) {
			if *at(t) == nil {
				return attribute.Value{}, false
			}
			text, err := json.Marshal(*at(t))
			return attribute.StringValue(string(text)), err == nil
		},
		set: func(t *T, v attribute.Value) {
			var list []E
			if json.Unmarshal([]byte(v.AsString()), &list) == nil {
				*at(t) = list
			}
		},
	}
}
