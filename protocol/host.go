package protocol

// How the person at the host reaches pending requests.
const (
	// ConfirmPath takes a [Decision] by POST, and answers with a [Ruling].
	ConfirmPath = "/confirm"
	// HostSecretHeader holds the host secret, which alone opens that path.
	HostSecretHeader = "X-Roost-Host-Secret"
)

// A Fact is a labelled detail of a request, shown before a person approves it. Its value is
// untrusted text.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// A Request waits for the person at the host. It is the result of the tools that file one.
type Request struct {
	ID string `json:"request_id"`
	// Kind is the tool that filed it.
	Kind        string `json:"kind"`
	Question    string `json:"question,omitempty"`
	Facts       []Fact `json:"facts,omitempty"`
	ExpiresAtMS int64  `json:"expires_at_ms"`
	// Digest is a hash of Question and Facts. An approval must repeat it, and so fails if
	// they have changed since they were shown.
	Digest string `json:"digest,omitempty"`
	// Obstacle, if there is one, says why it can no longer be approved.
	Obstacle *Refusal `json:"obstacle,omitempty"`
}

// A Verdict is what a person says to a request.
type Verdict string

// The verdicts.
const (
	Show    Verdict = "show"
	Approve Verdict = "approve"
	Decline Verdict = "decline"
)

// A Decision is a verdict on one request. To show all that are pending, it has no ID.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	ID      string  `json:"request_id,omitempty"`
	// Digest is that of the request as it was shown. An approval needs it.
	Digest string `json:"digest,omitempty"`
}

// A Ruling is the answer to a decision: the requests to show, or what was done.
type Ruling struct {
	Requests []Request `json:"requests,omitempty"`
	Outcome  string    `json:"outcome,omitempty"`
	// Changed is false if the request was declined, or found its work done already.
	Changed bool `json:"changed"`
}
