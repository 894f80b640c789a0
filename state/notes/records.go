package notes

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes/anchor"
)

// A transaction over many notes ends at these sizes, so that others get their turn.
const (
	batchNotes = 500
	batchBytes = 4 << 20
	// batchTime is for a distant store, where the history of each note is a round trip.
	batchTime = store.LockTimeout / 4
)

// A Record is a whole note, apart from any store.
type Record struct {
	ID string
	// Scope is never empty.
	Scope protocol.Scope
	// Versions are oldest first.
	Versions []*Version
	// Foreign is set for what another program wrote. It has one version, which was
	// saved when its file was, and no anchors yet.
	Foreign bool
}

// Last returns the record's last version.
func (r Record) Last() *Version { return r.Versions[len(r.Versions)-1] }

// Records returns the notes of one scope, or of all, that the caller can recall.
func (st *Store) Records(ctx context.Context, c Caller, scope protocol.Scope) (records []Record, err error) {
	acc, err := st.readingScope(ctx, c, scope)
	if err != nil {
		return nil, err
	}
	if err := store.Verify(ctx, st.cfg.Store, acc.zones()); err != nil {
		return nil, err
	}
	all, err := st.all(ctx, acc)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(all))
	for i, m := range all {
		ids[i] = m.id
	}
	err = st.inBatches(ctx, acc, ids, func(nt noteTx, id string) error {
		n, err := nt.find(id) // it may have changed since it was listed
		if err != nil || n.Version == nil || n.Forgotten {
			return err
		}
		versions, err := nt.history(n)
		records = append(records, Record{ID: n.id, Scope: n.collection.scope, Versions: versions})
		return err
	})
	if err != nil {
		return nil, err
	}
	return records, acc.dropPrivateCode(ctx, records, make([]Outcome, len(records)))
}

// dropPrivateCode leaves only a digest of the code that may not be shown, in the records that
// were not refused. See [anchor.Policy].
func (acc access) dropPrivateCode(ctx context.Context, records []Record, outcomes []Outcome) error {
	var doubtful []**anchor.Anchor
	for i, r := range records {
		for j := 0; outcomes[i].Refused == nil && j < len(r.Versions); j++ {
			for k, a := range r.Versions[j].Anchors {
				if !(anchor.Policy{Secrets: acc.policy.Secrets}).MayShow(ctx, nil, a) {
					doubtful = append(doubtful, &r.Versions[j].Anchors[k])
				}
			}
		}
	}
	drop := func(s *graph.Snapshot) error {
		for _, a := range doubtful {
			if !acc.policy.MayShow(ctx, s, *a) {
				*a = (*a).WithoutCode(s)
			}
		}
		return nil
	}
	if doubtful == nil || acc.View == nil {
		return drop(nil)
	}
	return acc.View.Query(ctx, drop)
}

// Dropped returns those of ids that were the caller's notes, and are forgotten or purged.
func (st *Store) Dropped(ctx context.Context, c Caller, ids []string) (dropped []string, err error) {
	acc, err := st.reading(ctx, c)
	if err != nil {
		return nil, err
	}
	err = st.inBatches(ctx, acc, ids, func(nt noteTx, id string) error {
		n, err := nt.find(id)
		var purged bool
		if err == nil && n.Version == nil {
			purged, err = nt.purged(id)
		}
		if purged || n.Version != nil && n.Forgotten {
			dropped = append(dropped, id)
		}
		return err
	})
	return dropped, err
}

func (st *Store) inBatches(ctx context.Context, acc access, ids []string, read func(nt noteTx, id string) error) (err error) {
	for batch := range slices.Chunk(ids, batchNotes) {
		err = st.cfg.Store.View(ctx, acc.zones(), func(r store.Reader) error {
			nt := noteTx{r, acc.collections}
			err := nt.prefetch(batch, nil)
			for i := 0; err == nil && i < len(batch); i++ {
				err = read(nt, batch[i])
			}
			return err
		})
		if err != nil {
			break
		}
	}
	return err
}

// An Outcome is what merging did with one record.
type Outcome struct {
	Added, Updated bool
	// Refused says why the record was left out.
	Refused error
}

// Merge adds the notes and versions that the store lacks, and removes nothing. So merging
// again, as after an error, does no harm.
func (st *Store) Merge(ctx context.Context, c Caller, records []Record) ([]Outcome, error) {
	acc, err := st.writing(ctx, c)
	if err != nil {
		return nil, err
	}
	outcomes, step := make([]Outcome, len(records)), protocol.Pace(ctx)
	for i, r := range records {
		step("tying notes to code", i, len(records))
		outcomes[i].Refused = acc.prepareImport(ctx, r)
	}
	if err := acc.dropPrivateCode(ctx, records, outcomes); err != nil {
		return nil, err
	}
	return outcomes, st.saveRecords(ctx, acc, records, outcomes, extend)
}

// An extender adds versions to a note that has some already.
type extender func(tx store.Tx, n note, versions []*Version) error

// saveRecords merges the records whose outcome is no refusal yet, and fills in that outcome.
func (st *Store) saveRecords(ctx context.Context, acc access, records []Record, outcomes []Outcome, grow extender) (err error) {
	step := protocol.Pace(ctx)
	for next := 0; err == nil && next < len(records); {
		step("saving notes", next, len(records))
		err = st.cfg.Store.Update(ctx, acc.zones(), func(tx store.Tx) (err error) {
			end := min(next+batchNotes, len(records))
			err = acc.prefetch(tx, records[next:end])
			for size, began := 0, time.Now(); err == nil && next < end && size < batchBytes && time.Since(began) < batchTime; next++ {
				if outcomes[next].Refused == nil {
					outcomes[next], err = acc.merge(tx, records[next], grow)
					size += len(records[next].Last().Text)
				}
			}
			return err
		})
	}
	return err
}

// prefetch spares a merge several round trips for each record.
func (acc access) prefetch(tx store.Tx, records []Record) error {
	var ids, past []string
	for _, r := range records {
		ids, past = append(ids, r.ID), append(past, purgedKey(r.ID), textKey(r.Last().Org, r.Last().Text))
	}
	return noteTx{tx, acc.collections}.prefetch(ids, past)
}

// prepareImport checks a record and anchors a foreign one. Its authors become unverified,
// since anyone can write a file.
func (acc *access) prepareImport(ctx context.Context, r Record) error {
	_, err := acc.inScope(r.Scope)
	for i := 0; err == nil && i < len(r.Versions); i++ {
		version := r.Versions[i]
		version.Org, version.Author = version.org(), Author{Name: cmp.Or(version.Name, acc.Author.Name)}
		err = cmp.Or(version.check(), version.checkSecrets(ctx, acc.policy.Secrets))
	}
	if err == nil && r.Foreign {
		r.Last().Anchors, err = acc.anchors(ctx, Draft{Text: r.Last().Text}, r.Scope, nil)
	}
	return err
}

func (acc access) merge(tx store.Tx, r Record, grow extender) (Outcome, error) {
	nt := noteTx{tx, acc.collections}
	n, err := nt.find(r.ID)
	if err != nil {
		return Outcome{}, err
	}
	if n.Version == nil {
		nt.collections, _ = acc.inScope(r.Scope) // admit has checked it
		return add(tx, nt, r)
	}
	known, err := nt.history(n)
	if err != nil {
		return Outcome{}, err
	}
	// Versions up to the last one that is known are this note's own past.
	news := r.Versions
	for i, version := range r.Versions {
		if slices.ContainsFunc(known, func(k *Version) bool { return k.sameText(version) && (r.Foreign || k.Saved.Equal(version.Saved)) }) {
			news = r.Versions[i+1:]
		}
	}
	return Outcome{Updated: len(news) > 0}, grow(tx, n, news)
}

// add saves a record whose id is new, unless it was purged or is here under another.
func add(tx store.Tx, nt noteTx, r Record) (Outcome, error) {
	last := r.Last()
	purged, err := nt.purged(r.ID)
	if err != nil {
		return Outcome{}, err
	}
	// A file that has changed since may still hold the secret.
	if purged {
		return Outcome{Refused: protocol.Refuse(protocol.Conflict, "its note %s was purged; delete this copy too, or save what is harmless in it as a new note", r.ID)}, nil
	}
	twin, err := nt.withText(last.org(), last.Text)
	if err != nil || twin.Version != nil && (r.Foreign && (twin.Title == "" || twin.Title == last.Title) || len(r.Versions) == 1 && twin.sameTextAndAnchors(last)) {
		return Outcome{}, err
	}
	return Outcome{Added: true}, extend(tx, note{id: r.ID, collection: nt.collections[0]}, r.Versions)
}

func extend(tx store.Tx, n note, versions []*Version) (err error) {
	for i := 0; err == nil && i < len(versions); i++ {
		n, err = supersede(tx, n, *versions[i])
	}
	return err
}
