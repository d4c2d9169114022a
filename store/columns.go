package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// asJSON reads or writes a value as a JSON column. Reading NULL changes nothing.
type asJSON struct{ value any }

func (j asJSON) Value() (driver.Value, error) {
	encoded, err := json.Marshal(j.value)
	return string(encoded), err
}

func (j asJSON) Scan(column any) error {
	if text, ok := column.(string); ok {
		return json.Unmarshal([]byte(text), j.value)
	}
	return nil
}

// asMillis reads or writes a time as Unix milliseconds. The zero time is NULL.
type asMillis struct{ *time.Time }

func (m asMillis) Value() (driver.Value, error) {
	var column driver.Value
	if !m.IsZero() {
		column = m.UnixMilli()
	}
	return column, nil
}

func (m asMillis) Scan(column any) error {
	switch millis := column.(type) {
	case int64:
		*m.Time = time.UnixMilli(millis).UTC()
	case nil:
	default:
		return fmt.Errorf("a time must be in Unix milliseconds, not %T", column)
	}
	return nil
}
