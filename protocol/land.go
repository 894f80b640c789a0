package protocol

const (
	// LandTool is the tool whose merge a client makes itself, so that the repository's hooks run as the user's.
	LandTool = "land"
	// MergedHeader holds [Caller.Merged] as JSON, percent-encoded.
	MergedHeader = "X-Roost-Merged"
)

// A Landing says whether a worktree's work could be merged into its base branch now.
type Landing struct {
	Into  string `json:"into"`
	Ready bool   `json:"ready"`
	// Obstacles say why not, unless it is Merged: the base branch has all of its work.
	Obstacles []string `json:"obstacles,omitempty"`
	Merged    bool     `json:"merged,omitempty"`
	// InWayOf names the worktrees with which it conflicts or breaks, so that only the first can land as it is.
	InWayOf []string `json:"in_way_of,omitempty"`
}

// A LandPlan is a merge that has been checked, for as long as the base branch stays where it is.
type LandPlan struct {
	// Into is the base branch. It is at the commit Base, and checked out in the folder Checkout.
	Into     string `json:"into"`
	Base     string `json:"base"`
	Checkout string `json:"checkout"`
	// Head is the commit to merge, and Branch its name, if it has one.
	Head   string `json:"head"`
	Branch string `json:"branch,omitempty"`
	Squash bool   `json:"squash,omitempty"`
}

// Landed is the result of land.
type Landed struct {
	Worktree string `json:"worktree"`
	Into     string `json:"into"`
	// Commit is where the base branch is now. After a dry run there is none, but a Plan.
	Commit string    `json:"commit,omitempty"`
	Plan   *LandPlan `json:"plan,omitempty"`
	// Unchecked and UncheckedSites are those of a [Check] of the merge.
	Unchecked      int      `json:"unchecked,omitempty"`
	UncheckedSites []string `json:"unchecked_sites,omitempty"`
	// Removed says that the worktree is gone. Kept says why one that roost made is not.
	Removed bool   `json:"removed"`
	Kept    string `json:"kept,omitempty"`
	// Blocked names the worktrees that conflict or break with the base branch now.
	Blocked []string `json:"blocked,omitempty"`
}

// Discarded is the result of discard.
type Discarded struct {
	Removed   bool   `json:"removed"`
	Workspace string `json:"workspace"`
	Branch    string `json:"branch"`
	// Commit has the work that would have been lost, if there was any, and Ref keeps it.
	Commit string `json:"commit,omitempty"`
	Ref    string `json:"ref,omitempty"`
}
