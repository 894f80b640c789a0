package agents

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

const (
	largestBundle = 1 << 20
	longestWord   = 200
)

// Bundle returns the bundle of the agent with this name or UID. A channel that can find
// none makes it.
func (s *Store) Bundle(ctx context.Context, agent string) (protocol.Bundle, error) {
	holder, found, err := s.bundle(ctx, agent)
	if err != nil {
		return protocol.Bundle{}, err
	}
	return s.annotate(ctx, holder.UID, found)
}

// BundleToRun is [Store.Bundle] for a launch, which a failure to record a new bundle
// does not stop. The bundle then has no id. Its unconfirmed parts are left out.
func (s *Store) BundleToRun(ctx context.Context, agent string) (protocol.Bundle, error) {
	holder, found, err := s.bundle(ctx, agent)
	if _, ok := errors.AsType[unrecordedError](err); ok {
		s.cfg.Log.Warn("could not record a bundle; the agent runs without one", "agent", holder.UID, "error", err)
		return holder.draft(), nil
	}
	if err != nil || !s.fromTeam(found) {
		return found.Bundle, err
	}
	c, err := s.agree(ctx, holder.UID, found.Bundle, protocol.Bundle{})
	return c.restrict(found.Bundle), err
}

// EditBundle applies edit to an agent's bundle, in one transaction, in the store that
// holds it. So edits of different fields from different channels all last. What edit sets
// counts as confirmed on this host, and it may be called more than once.
func (s *Store) EditBundle(ctx context.Context, key protocol.WriteKey, agent string, edit func(*protocol.Bundle)) (protocol.Bundle, error) {
	holder, found, err := s.bundle(ctx, agent)
	if err != nil {
		return protocol.Bundle{}, err
	}
	zone := bundlesZone(holder.UID)
	var edited protocol.Bundle
	_, err = store.Once(ctx, found.in, key, []store.Zone{zone}, func(tx store.Tx) (struct{}, error) {
		bundle, ok, err := store.GetJSON[protocol.Bundle](tx, zone, found.ID)
		if err != nil {
			return struct{}{}, err
		} else if !ok {
			return struct{}{}, unknown(agent)
		}
		edit(&bundle)
		edited = normalize(bundle)
		if err := checkBundle(edited); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, store.PutJSON(tx, zone, found.ID, edited)
	})
	if err != nil {
		return protocol.Bundle{}, err
	}
	if edited.ID != "" { // otherwise this is a retry, and found has the edit
		found.Bundle = edited
	}
	// This is recorded also without a team, for the day on which the store is copied to one.
	var given protocol.Bundle
	edit(&given)
	if _, err := s.agree(ctx, holder.UID, found.Bundle, given); err != nil {
		return protocol.Bundle{}, err
	}
	return s.annotate(ctx, holder.UID, found)
}

func (s *Store) bundle(ctx context.Context, agent string) (row, storedBundle, error) {
	holder, err := s.row(ctx, agent)
	if err != nil {
		return row{}, storedBundle{}, s.withNearNames(ctx, agent, err)
	}
	found, err := s.locate(ctx, holder)
	if err != nil {
		return holder, storedBundle{}, err
	}
	return holder, found, nil
}

// normalize drops what a list has twice, and makes an absent list an empty one.
func normalize(b protocol.Bundle) protocol.Bundle {
	b.ContextFiles, b.Skills, b.Permissions = distinct(b.ContextFiles), distinct(b.Skills), distinct(b.Permissions)
	return b
}

func distinct[T comparable](list []T) []T {
	kept, seen := []T{}, map[T]bool{}
	for _, item := range list {
		if !seen[item] {
			kept, seen[item] = append(kept, item), true
		}
	}
	return kept
}

func checkBundle(b protocol.Bundle) error {
	// A model goes on a program's command line, where a leading dash would make it a flag.
	unfit := func(word string) bool {
		return len(word) > longestWord || strings.HasPrefix(word, "-") || strings.ContainsFunc(word, unicode.IsControl)
	}
	encoded, _ := json.Marshal(b) // strings always encode
	switch {
	case len(encoded) > largestBundle:
		return protocol.Refuse(protocol.TooLarge, "the bundle would have %d bytes, and may have %d; put long text in a context file", len(encoded), largestBundle)
	case strings.TrimSpace(b.Provider) == "" || unfit(b.Provider):
		return protocol.Refuse(protocol.BadArgument, "%.80q is no provider; give claude, codex, gemini or a name from providers.json", b.Provider)
	case unfit(b.Model):
		return protocol.Refuse(protocol.BadArgument, "the model %.80q must be one line of up to %d bytes, and not start with a dash", b.Model, longestWord)
	case strings.ContainsRune(b.Instructions, 0):
		return protocol.Refuse(protocol.BadArgument, "the instructions hold a NUL byte, which no program can be given")
	}
	for _, path := range slices.Concat(b.ContextFiles, b.Skills) {
		if strings.TrimSpace(path) == "" || strings.ContainsFunc(path, unicode.IsControl) {
			return protocol.Refuse(protocol.BadArgument, "%.80q is not the path of a context file or a skill", path)
		}
	}
	return nil
}
