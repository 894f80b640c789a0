package protocol

// A ChangeKind is what happened to a definition.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	// SignatureChanged means that its users may have to change too.
	SignatureChanged ChangeKind = "signature"
	BodyChanged      ChangeKind = "body"
	// Moved means to another file of its package, and otherwise the same.
	Moved ChangeKind = "moved"
)

// A Change is one definition that differs from the base. An ID that is a path stands
// for the code outside any definition, or for a file that is not parsed.
type Change struct {
	ID     string     `json:"id"`
	Change ChangeKind `json:"change,omitempty"`
	// Was is the id at the base, if that is another.
	Was string `json:"was,omitempty"`
}

// A Dependent is a definition that a change may affect.
type Dependent struct {
	ID string `json:"id"`
	// Path and Line are the site of the first step of Chain, and Text is its line of code.
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Chain leads from what it depends on directly to the change.
	Chain     []string  `json:"chain"`
	Certainty Certainty `json:"certainty"`
	// Via is the interface or base method that the first step goes through.
	Via string `json:"via,omitempty"`
	// Route is the method and pattern that the first step goes over, if it is a request.
	Route string `json:"route,omitempty"`
	// Guessed marks a chain with a step that rests only on a name, or on a type's
	// having a member.
	Guessed bool `json:"guessed,omitempty"`
	// Dangling marks a use of something that was removed.
	Dangling bool `json:"dangling,omitempty"`
	// Broken marks one in which check finds a problem. Line is then that of the problem.
	Broken bool `json:"broken,omitempty"`
	// Workspace is set for one in another repository, in which Path and ID then are.
	Workspace string `json:"workspace,omitempty"`
}

// An OverlapKind is how two worktrees collide.
type OverlapKind string

// The kinds of overlap, as one of the two worktrees sees it.
const (
	// Conflicts means that git would stop their merge. The ID may be a path.
	Conflicts OverlapKind = "conflict"
	// Breaks means that git would merge them, and the result has a problem that neither has.
	Breaks OverlapKind = "breaks"
	// BothChange means that the two change one definition differently.
	BothChange OverlapKind = "both-change"
	// WeUse means that this worktree adds or changes a use of a definition whose
	// signature the other changed or removed, and TheyUse is the reverse.
	WeUse   OverlapKind = "we-use"
	TheyUse OverlapKind = "they-use"
	// TheyChange is for a symbol that was asked about, and that the other changes.
	TheyChange OverlapKind = "they-change"
)

// FailsMerge reports whether an overlap comes from a merge that was tried, and failed.
func (k OverlapKind) FailsMerge() bool { return k == Conflicts || k == Breaks }

// An Overlap is a collision with another worktree over the definition ID.
type Overlap struct {
	ID   string      `json:"id"`
	Kind OverlapKind `json:"kind"`
	// With names the other worktree as send takes it, and Workspace is its folder.
	With      string `json:"with"`
	Workspace string `json:"workspace"`
	// Landed says that With is the base branch instead, which has no folder.
	Landed bool `json:"landed,omitempty"`
	// User is the definition that has the use or the problem, and Change what happened to ID.
	User   string     `json:"user,omitempty"`
	Change ChangeKind `json:"change,omitempty"`
	// Message is what check says of the problem.
	Message string `json:"message,omitempty"`
}

// Impact is the result of impact. Each list is one page, beside the count of all.
type Impact struct {
	// Base is the commit compared with, and BaseReason how it was chosen. Both are
	// empty when a symbol was asked about.
	Base          string      `json:"base,omitempty"`
	BaseReason    string      `json:"base_reason,omitempty"`
	Changed       []Change    `json:"changed"`
	ChangedTotal  int         `json:"changed_total"`
	Affected      []Dependent `json:"affected"`
	AffectedTotal int         `json:"affected_total"`
	// Workspaces are the other repositories that were searched. Their dependents, tests
	// included, come last in Affected.
	Workspaces []WorkspaceCount `json:"workspaces,omitempty"`
	// Unsearched are the repositories that may have requests or routes too, and are not yet indexed.
	Unsearched []string `json:"unsearched,omitempty"`
	// GuessedTotal counts the dependents that only guesses reach, other than the few that
	// Affected ends with. They are not listed, but their tests are.
	GuessedTotal int `json:"guessed_total,omitempty"`
	// Unfollowed counts the dependents at which the walk ended, in a checkout too large to
	// walk whole. Then there may be more dependents and tests.
	Unfollowed int         `json:"unfollowed,omitempty"`
	Tests      []Dependent `json:"tests"`
	TestsTotal int         `json:"tests_total"`
	// TestsGuessed counts the tests that only guesses reach, which come last.
	TestsGuessed int `json:"tests_guessed,omitempty"`
	// TestsUnknown says why there may be tests besides. It is always set if none was found.
	TestsUnknown string `json:"tests_unknown,omitempty"`
	// Ends are the first of the EndsTotal changed or affected definitions that no code names.
	// A test that reaches one through a framework may not be selected.
	Ends      []string `json:"ends,omitempty"`
	EndsTotal int      `json:"ends_total,omitempty"`
	// Commands run all of the tests. With Wide they run other tests too, since the
	// exact ones would be too long; there are none if even those would be. In both cases
	// NearestCommands run just the first NearestTests.
	Commands        []string `json:"commands"`
	Wide            bool     `json:"wide,omitempty"`
	NearestCommands []string `json:"nearest_commands,omitempty"`
	NearestTests    int      `json:"nearest_tests,omitempty"`
	// Unrun are the first of the UnrunTotal tests for which there is no command.
	Unrun         []string  `json:"unrun,omitempty"`
	UnrunTotal    int       `json:"unrun_total,omitempty"`
	Overlaps      []Overlap `json:"overlaps"`
	OverlapsTotal int       `json:"overlaps_total"`
	// Untraced are the first few changed files whose effects cannot be followed,
	// or not in full.
	Untraced      []string `json:"untraced,omitempty"`
	UntracedTotal int      `json:"untraced_total,omitempty"`
	Offset        int      `json:"offset,omitempty"`
	Annotations
}

// A Peer is one worktree of the project.
type Peer struct {
	// Name is what send takes: its agents, or else its branch or its folder.
	Name string `json:"name"`
	// Workspace is its folder, as MACHINE:FOLDER for one on another machine of a team.
	Workspace string `json:"workspace"`
	// Branch is empty for a detached HEAD.
	Branch string `json:"branch"`
	// Clients are those connected there now.
	Clients []string `json:"clients"`
	// You marks the caller's own worktree.
	You bool `json:"you,omitempty"`
	// Changing has the first ids of ChangingTotal.
	Changing      []string `json:"changing"`
	ChangingTotal int      `json:"changing_total"`
	// Removing are the ids in Changing and Overlaps that it no longer has.
	Removing []string `json:"removing,omitempty"`
	// Overlaps has the first of OverlapsTotal, as this worktree sees them.
	Overlaps      []Overlap `json:"overlaps"`
	OverlapsTotal int       `json:"overlaps_total"`
	// Problem says why its changes are not known.
	Problem string `json:"problem,omitempty"`
	// Unjudged says why a merge with it may fail though no overlap says so.
	Unjudged string `json:"unjudged,omitempty"`
	// Landing is set, by peers alone, for a worktree of this clone that has work to land or to clear up.
	Landing *Landing `json:"landing,omitempty"`
}

// Peers is the result of peers: one page, and the count of all.
type Peers struct {
	Agents []Peer `json:"agents"`
	Total  int    `json:"total"`
	Offset int    `json:"offset,omitempty"`
	// Behind is true if a team's store is out of reach, so other machines may be missing.
	Behind bool `json:"behind,omitempty"`
}

// A Worktree is a checkout of this clone. Its fields are those of a [Peer].
type Worktree struct {
	Name      string `json:"name"`
	Workspace string `json:"workspace"`
	Branch    string `json:"branch"`
	You       bool   `json:"you,omitempty"`
	// Launched marks one that roost made for a run, and so may discard.
	Launched bool `json:"launched,omitempty"`
}

// Worktrees is the result of worktrees: one page, and the count of all.
type Worktrees struct {
	Worktrees []Worktree `json:"worktrees"`
	Total     int        `json:"total"`
	Offset    int        `json:"offset,omitempty"`
}

// An Area is a folder that holds a main part of a project.
type Area struct {
	Path    string `json:"path"`
	Files   int    `json:"files"`
	Symbols int    `json:"symbols"`
	// Purpose is the first sentence of its own description, if it has one.
	Purpose string `json:"purpose,omitempty"`
	// Main are the names of its most used definitions.
	Main []string `json:"main,omitempty"`
}

// A RecentCommit is one of the last, with the files that it changed.
type RecentCommit struct {
	Subject string   `json:"subject"`
	Files   []string `json:"files"`
}

// Orientation is the result of orient. Each total also counts what its list leaves out.
type Orientation struct {
	Workspace        string   `json:"workspace"`
	Files            int      `json:"files"`
	Purpose          string   `json:"purpose,omitempty"`
	Areas            []Area   `json:"areas"`
	AreasTotal       int      `json:"areas_total,omitempty"`
	EntryPoints      []string `json:"entry_points,omitempty"`
	EntryPointsTotal int      `json:"entry_points_total,omitempty"`
	// Routes has the first few of the common prefixes of the RoutesTotal routes, largest first.
	Routes      []RouteGroup `json:"routes,omitempty"`
	RoutesTotal int          `json:"routes_total,omitempty"`
	// Symbols are the most central definitions, or those that matter for the task.
	// For a task the first have source, and one may be a file, such as a template.
	Symbols []Hit `json:"symbols"`
	// Doubtful says that no file stands out for the task, so that the first is more often wrong than right.
	// Latest then has the last few commits.
	Doubtful bool           `json:"doubtful,omitempty"`
	Latest   []RecentCommit `json:"latest,omitempty"`
	// FileLines has the length of each file that has source.
	FileLines map[string]int `json:"file_lines,omitempty"`
	// Callers are some of the CallersTotal calls of the first symbols from outside tests. Of is
	// the symbol that each calls.
	Callers      []Edge    `json:"callers,omitempty"`
	CallersTotal int       `json:"callers_total,omitempty"`
	Related      []Related `json:"related,omitempty"`
	// Matches are the lines that the grep argument finds, besides the MatchesShown that are in the
	// source of Symbols. Those in tests are apart, in TestMatches, unless the task is about tests.
	Matches      *Hits `json:"matches,omitempty"`
	MatchesShown int   `json:"matches_shown,omitempty"`
	TestMatches  *Hits `json:"test_matches,omitempty"`
	// Tests are the nearest tests of the task's definitions.
	Tests      []Dependent `json:"tests,omitempty"`
	TestsTotal int         `json:"tests_total,omitempty"`
	// Unmatched is set if a task was given and no definition matches it.
	Unmatched bool `json:"unmatched,omitempty"`
	// Peers are the other worktrees, or for a task those that change its definitions.
	Peers      []Peer `json:"peers"`
	PeersTotal int    `json:"peers_total"`
	Annotations
}
