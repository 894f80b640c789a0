package store

// DeleteKeys removes some records of a zone.
func DeleteKeys(tx Tx, zone Zone, keys []string) error {
	for _, key := range keys {
		if err := tx.Delete(zone, key); err != nil {
			return err
		}
	}
	return nil
}

// DeleteAll removes the records whose keys start with prefix.
func DeleteAll(tx Tx, zone Zone, prefix string) error {
	return deleteWhile(tx, zone, prefix, func(string) bool { return true })
}

// deleteWhile removes the records under prefix, up to the first that is not unwanted.
func deleteWhile(tx Tx, zone Zone, prefix string, unwanted func(key string) bool) error {
	var keys []string
	err := tx.Scan(zone, prefix, func(key string, _ []byte) bool {
		if !unwanted(key) {
			return false
		}
		keys = append(keys, key)
		return true
	})
	if err != nil {
		return err
	}
	return DeleteKeys(tx, zone, keys)
}

// Expire removes the JSON records under prefix that are over.
func Expire[T any](tx Tx, zone Zone, prefix string, over func(T) bool) error {
	var keys []string
	err := ScanJSON(tx, zone, prefix, func(key string, value T) {
		if over(value) {
			keys = append(keys, key)
		}
	})
	if err != nil {
		return err
	}
	return DeleteKeys(tx, zone, keys)
}
