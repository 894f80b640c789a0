package protocol

// OnDiffering is what a copy does with a record that differs between two stores.
type OnDiffering string

// The resolutions.
const (
	RefuseDiffering    OnDiffering = "refuse"
	KeepDiffering      OnDiffering = "keep"
	OverwriteDiffering OnDiffering = "overwrite"
)

// Copied is the result of `roost store copy`. It counts records.
type Copied struct {
	Added int `json:"added"`
	Same  int `json:"same"`
	// Left are those that were not chosen, or are of use only where they are.
	Left int `json:"left"`
	// Differing names each that was kept or overwritten, as its zone and its key.
	Differing []string `json:"differing,omitempty"`
	// Withheld are the ids of notes that were not uploaded, since some version holds a secret.
	Withheld []string `json:"withheld,omitempty"`
	// Renamed are the agents whose names others had.
	Renamed []Renamed `json:"renamed,omitempty"`
}

// Renamed is an agent that a copy gave another name.
type Renamed struct {
	UID  string `json:"uid"`
	Was  string `json:"was"`
	Name string `json:"name"`
}

// BackedUp is the result of `roost store backup`.
type BackedUp struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}
