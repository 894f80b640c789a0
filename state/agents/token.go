package agents

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

const (
	tokenBytes = 32
	// firstWait is how long the first token of an owner's life waits for a team's rows.
	firstWait = 100 * time.Millisecond
)

// A Grant is what a token stands for.
type Grant struct {
	UID string `json:"uid"`
	Run string `json:"run"`
	// Project is the canonical folder of the main checkout that the run works in, or of
	// the declared root where there is no git. See [protocol.Caller].
	Project string `json:"project"`
	// Workspace is where the run works. It serves a caller that names no folder.
	Workspace string `json:"workspace,omitempty"`
	// Tools are all that the run may call. It is nil for a run that has no limits.
	Tools []string `json:"tools,omitzero"`
	// Editable is that of [protocol.Caller].
	Editable string `json:"editable,omitempty"`
}

// issued is a grant as it is stored. In a team it names its holder, whose row is elsewhere.
type issued struct {
	Grant
	Holder protocol.Agent `json:"holder,omitzero"`
}

// Issue returns a new token. Only its hash is kept, so nothing can show it again.
func (s *Store) Issue(ctx context.Context, grant Grant) (string, error) {
	if grant.Project == "" {
		return "", protocol.Refuse(protocol.NoWorkspace, "a token needs the project to which it is confined; pass workspace")
	}
	secret := make([]byte, tokenBytes)
	_, _ = rand.Read(secret) // never fails
	token := hex.EncodeToString(secret)
	record := issued{Grant: grant}
	if s.inTeam() {
		holder, err := s.row(ctx, grant.UID)
		if err != nil {
			return "", err
		}
		record.UID, record.Holder = holder.UID, holder.Agent
	}
	err := s.localStore().Update(ctx, []store.Zone{agentsZone}, func(tx store.Tx) error {
		if !s.inTeam() {
			holder, err := getRow(tx, grant.UID)
			if err != nil {
				return err
			}
			record.UID = holder.UID
		}
		return store.PutJSON(tx, agentsZone, runPrefix(record.UID, record.Run)+hash(token), record)
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// Revoke ends the tokens of one run. It is no error if there are none.
func (s *Store) Revoke(ctx context.Context, uid, run string) error {
	return s.revoke(ctx, runPrefix(uid, run))
}

func (s *Store) revoke(ctx context.Context, prefix string) error {
	return s.localStore().Update(ctx, []store.Zone{agentsZone}, func(tx store.Tx) error { return store.DeleteAll(tx, agentsZone, prefix) })
}

// Verify returns whose token this is, and refuses one that is wrong or revoked. While no
// agent or token has changed, it takes microseconds and waits for nothing.
func (s *Store) Verify(ctx context.Context, token string) (protocol.Agent, Grant, error) {
	var record parsed[issued]
	var holder parsed[row]
	var found bool
	// The lookup is by hash, so its timing says nothing of any token.
	hashed := hash(token)
	err := s.tokens.Read(ctx, func(x *index) error {
		record, found = x.grants[hashed]
		holder = x.rows[record.value.UID]
		return record.err
	})
	if err == nil && found && s.inTeam() {
		holder = s.holder(ctx, record.value)
	}
	if err = cmp.Or(err, holder.err); IsNotFound(err) || err == nil && holder.value.UID == "" {
		err = protocol.Refuse(protocol.Forbidden, "the agent token is wrong, or was revoked when its run was stopped or its agent deleted; launch the agent again")
	}
	if err != nil {
		return protocol.Agent{}, Grant{}, err
	}
	return holder.value.Agent, record.value.Grant, nil
}

// holder returns a token's agent as this owner last heard of it. If it never has, the
// token's own record serves, so that a team's store that is down stops no code tool.
func (s *Store) holder(ctx context.Context, token issued) (holder parsed[row]) {
	s.firstRows.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, firstWait)
		defer cancel()
		_, _ = s.mirror.Recent(ctx, func(*index) error { return nil }) // Peek below tells whether it loaded
	})
	var known bool
	switch loaded := s.mirror.Peek(func(x *index) { holder, known = x.rows[token.UID] }); {
	case known:
	case !loaded && token.Holder.UID != "":
		holder.value.Agent = token.Holder
	default: // it is deleted, unless it is so new that the news is still on its way
		holder.value, holder.err = s.row(ctx, token.UID)
	}
	return holder
}

func runPrefix(uid, run string) string { return tokenPrefix + uid + "/" + url.PathEscape(run) + "/" }

// hash needs no salt or stretching, since a token is random and too long to guess.
func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
