package store

import (
	"encoding/json"
	"fmt"
)

// GetJSON returns a record that holds JSON, and whether there is one.
func GetJSON[T any](r Reader, zone Zone, key string) (value T, found bool, err error) {
	data, err := r.Get(zone, key)
	if err != nil || data == nil {
		return value, false, err
	}
	value, err = Decode[T](zone, key, data)
	return value, err == nil, err
}

// Decode parses the JSON value of a record, and names the record if it cannot.
func Decode[T any](zone Zone, key string, data []byte) (value T, err error) {
	if err := json.Unmarshal(data, &value); err != nil {
		return value, Unavailable("the record %q in the zone %q is unreadable, and was left as it is: %v", key, zone, err)
	}
	return value, nil
}

// PutJSON writes a record as JSON.
func PutJSON(tx Tx, zone Zone, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encode the record %q in the zone %q: %w", key, zone, err)
	}
	return tx.Put(zone, key, data)
}
