package bolt

import (
	"fmt"

	"github.com/roost/roost/state/infra/store"
)

// check reads all that the file has, in each way that a caller can. It must run under [survive].
func (d *database) check() error {
	t := &transaction{database: d}
	if err := t.checkZoneSum(); err != nil {
		return err
	}
	err := d.root.ForEach(func(name, _ []byte) error {
		z, err := openZone(d.root, store.Zone(name))
		if err != nil {
			return err
		}
		return z.check()
	})
	if err != nil {
		return err
	}
	return d.checkPages()
}

// check reads a zone by its keys and by its feed.
func (z *zone) check() error {
	for next := z.scan(""); ; {
		if record, err := next(); err != nil {
			return err
		} else if record.Key == "" {
			break
		}
	}
	var records, deletions uint64
	for batch := (store.Batch{More: true}); batch.More && records+deletions <= z.header.Records+z.header.Deletions; {
		var err error
		if batch, err = z.changes(batch.Next); err != nil {
			return err
		}
		for _, change := range batch.Changes {
			if change.Value == nil {
				deletions++
			} else {
				records++
			}
		}
	}
	if records != z.header.Records || deletions != z.header.Deletions {
		return fmt.Errorf("%w: by its feed, %w", errDamaged, store.Miscounted(z.name, records+deletions, z.header.Records+z.header.Deletions))
	}
	return nil
}

// checkPages fails unless each page is either free or in use once. A page that is both would be
// overwritten by a later commit.
func (d *database) checkPages() (err error) {
	// bbolt's own check trusts a page's length, and would fill the memory with a wrong one.
	pages := int(d.tx.Size()) / d.db.Info().PageSize
	for id := 2; id < pages; id++ {
		page, err := d.tx.Page(id)
		if err != nil {
			return err
		}
		if page.Type == "free" {
			continue
		}
		if id += page.OverflowCount; id >= pages {
			return fmt.Errorf("%w: the page %d runs past its end", errDamaged, page.ID)
		}
	}
	for fault := range d.tx.Check() {
		err = fmt.Errorf("%w: %w", errDamaged, fault)
	}
	return err
}
