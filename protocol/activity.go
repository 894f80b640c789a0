package protocol

import "strings"

// The actions of an instance besides its service calls. Its writes to notes and its messages
// are all recorded, and a read if it was refused for being of another organization.
const (
	AuditRemember AuditAction = "remember"
	AuditForget   AuditAction = "forget"
	AuditMessage  AuditAction = "message"
	AuditRead     AuditAction = "read"
)

// OrgOf returns the organization in an agent's name, or "" if that is no instance's.
func OrgOf(agent string) string {
	_, org, _ := strings.Cut(agent, "@")
	return org
}

// OtherOrg is the refusal of something that belongs to another organization than the
// caller's. The caller gets only Refusal, which is that for something that does not exist.
// The audit log gets the truth.
type OtherOrg struct{ Refusal error }

func (o OtherOrg) Error() string { return o.Refusal.Error() }

func (o OtherOrg) Unwrap() error { return o.Refusal }
