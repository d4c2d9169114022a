// Package spans converts between the OpenTelemetry SDK's spans, the
// Collector's, and wirescore's runs.
package spans

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/otel/attribute"
)

// Value gives a Collector attribute the SDK's form, which the span codec reads.
func Value(value pcommon.Value) attribute.Value {
	switch value.Type() {
	case pcommon.ValueTypeInt:
		return attribute.Int64Value(value.Int())
	case pcommon.ValueTypeDouble:
		return attribute.Float64Value(value.Double())
	case pcommon.ValueTypeBool:
		return attribute.BoolValue(value.Bool())
	case pcommon.ValueTypeSlice:
		if list, ok := stringList(value.Slice()); ok {
			return attribute.StringSliceValue(list)
		}
	}
	return attribute.StringValue(value.AsString())
}

func stringList(slice pcommon.Slice) ([]string, bool) {
	list := make([]string, slice.Len())
	for i, item := range slice.All() {
		if item.Type() != pcommon.ValueTypeStr {
			return nil, false
		}
		list[i] = item.Str()
	}
	return list, true
}

// Put copies SDK attributes into a Collector map.
func Put(to pcommon.Map, attributes []attribute.KeyValue) {
	to.EnsureCapacity(to.Len() + len(attributes) + 1) // the processor adds a mark
	for _, kv := range attributes {
		switch key := string(kv.Key); kv.Value.Type() {
		case attribute.STRING:
			to.PutStr(key, kv.Value.AsString())
		case attribute.INT64:
			to.PutInt(key, kv.Value.AsInt64())
		case attribute.FLOAT64:
			to.PutDouble(key, kv.Value.AsFloat64())
		case attribute.BOOL:
			to.PutBool(key, kv.Value.AsBool())
		case attribute.STRINGSLICE:
			list := to.PutEmptySlice(key)
			for _, item := range kv.Value.AsStringSlice() {
				list.AppendEmpty().SetStr(item)
			}
		default:
			to.PutStr(key, kv.Value.String())
		}
	}
}
