package changes

import (
	"encoding/json"

	"github.com/roost/roost/protocol"
)

// A jsonChange is a [Change] as another machine gets it, with its hashes.
type jsonChange struct {
	Path      string              `json:"path"`
	Qualified string              `json:"name,omitempty"`
	Kind      protocol.ChangeKind `json:"kind"`
	From      string              `json:"from,omitempty"`
	Code      uint64              `json:"code,omitempty"`
	Signature uint64              `json:"signature,omitempty"`
}

// MarshalJSON implements [json.Marshaler].
func (c Change) MarshalJSON() ([]byte, error) {
	return json.Marshal(jsonChange{c.Path, c.Qualified, c.Kind, c.From, c.code, c.signature})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Change) UnmarshalJSON(data []byte) error {
	var w jsonChange
	err := json.Unmarshal(data, &w)
	*c = Change{Path: w.Path, Qualified: w.Qualified, Kind: w.Kind, From: w.From, code: w.Code, signature: w.Signature}
	return err
}
