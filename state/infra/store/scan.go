package store

import "errors"

// ScanJSON visits the records under prefix, which all hold JSON. visit must not write.
func ScanJSON[T any](r Reader, zone Zone, prefix string, visit func(key string, value T)) error {
	var fault error
	err := r.Scan(zone, prefix, func(key string, data []byte) bool {
		var value T
		if value, fault = Decode[T](zone, key, data); fault == nil {
			visit(key, value)
		}
		return fault == nil
	})
	return errors.Join(err, fault)
}
