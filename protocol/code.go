package protocol

import "strings"

// A Passage is some consecutive lines of a file.
type Passage struct {
	Source string `json:"source,omitempty"`
	// SourceLine is the number of Source's first line.
	SourceLine int `json:"source_line,omitempty"`
}

// Folded is source that may have gaps. Its own passage holds what was asked for.
type Folded struct {
	Passage
	// Parts are the other passages, in the file's order.
	Parts []Passage `json:"parts,omitempty"`
}

// A FileCount is the number of rows in one file that a page leaves out.
type FileCount struct {
	Path  string `json:"path"`
	Count int    `json:"count"`
	// Generated marks a lock file, or one that is minified or generated.
	Generated bool `json:"generated,omitempty"`
}

// A Hit is one definition or one line that a search found.
type Hit struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// ID and Kind describe the definition that was found, or the one around the line.
	ID   string `json:"id,omitempty"`
	Kind string `json:"kind,omitempty"`
	Text string `json:"text"`
	// Folded has the lines around the hit, or else the body of the definition, which then
	// ends at EndLine.
	Folded
	EndLine int `json:"end_line,omitempty"`
	// Workspace is set for an unresolved use in another repository.
	Workspace string `json:"workspace,omitempty"`
}

// StartsLate reports whether Text is from so far along its line that source, which cuts long lines, may lack it.
func (h Hit) StartsLate() bool { return strings.HasPrefix(h.Text, "…") }

// Hits is the result of search: one page, and the count of all.
type Hits struct {
	Hits   []Hit `json:"hits"`
	Total  int   `json:"total"`
	Offset int   `json:"offset,omitempty"`
	// Mode is how the query was read, which matters when the caller left it to roost.
	Mode string `json:"mode"`
	// Inexact is set if the query is a name or code that the checkout lacks, so that the hits
	// only share words with it.
	Inexact bool `json:"inexact,omitempty"`
	// Skipped counts the files in scope that were too large or could not be read.
	Skipped int `json:"skipped,omitempty"`
	// Unread counts the files that have yet to be searched, while a large checkout is
	// indexed for the first time.
	Unread int `json:"unread,omitempty"`
	// LeftOut names the first files of the rows that follow the page.
	LeftOut []FileCount `json:"left_out,omitempty"`
	// Generated counts the rows in lock, minified and generated files. They come last, and
	// a page without a limit stops before them.
	Generated int `json:"generated,omitempty"`
	// Lines are the other lines that have a name whose definitions were found. Where there
	// were too many to look at, LinesUnsearched is set instead.
	Lines           *Hits `json:"lines,omitempty"`
	LinesUnsearched bool  `json:"lines_unsearched,omitempty"`
	Suggestions
	// Also has the answer to each further query of the call, and Query says there which that is.
	Also  []Hits `json:"also,omitempty"`
	Query string `json:"query,omitempty"`
}

// Suggestions are what to try after a search that found nothing.
type Suggestions struct {
	// Near has the ids of definitions with a similar name, and Words the similar words
	// within the project's names.
	Near  []string `json:"near,omitempty"`
	Words []string `json:"words,omitempty"`
	// OtherCase counts the lines that match but for case, and Elsewhere the matches that
	// the path and tests arguments left out.
	OtherCase int `json:"other_case,omitempty"`
	Elsewhere int `json:"elsewhere,omitempty"`
}

// Related is a file that goes with a definition or another file, Of.
type Related struct {
	Path string `json:"path"`
	Of   string `json:"of"`
	// Reason is "template", "test" for the test that is named after Of, or how many of the latest commits to Of changed it too, as in
	// "7 of 10 commits".
	Reason string `json:"reason"`
	// A template comes with some of its source, which ends at EndLine.
	Folded
	EndLine int `json:"end_line,omitempty"`
}

// A Symbol is one row of a file's outline.
type Symbol struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Text    string `json:"text"`
}

// An Excerpt is what view shows of one target: its source, or a file's outline. A short
// file has both.
type Excerpt struct {
	ID      string `json:"id"`
	Kind    string `json:"kind,omitempty"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	// The source starts before Line where a definition has a doc comment or decorators.
	Folded
	Outline []Symbol `json:"outline,omitempty"`
	// Package is set for a dependency's source, whose Path then starts with that package's name.
	Package *Package `json:"package,omitempty"`
	// Workspace is set for the handler of a request that another repository serves.
	Workspace string `json:"workspace,omitempty"`
	// Total counts the lines or outline rows of the whole, of which this is one page.
	Total  int `json:"total"`
	Offset int `json:"offset,omitempty"`
	Annotations
}

// A Package is a dependency, as it is installed.
type Package struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Folder  string `json:"folder"`
	// Others are the versions that other folders of the checkout have.
	Others []string `json:"others,omitempty"`
}

// A WorkspaceCount is the number of an answer's rows that lie in another repository.
type WorkspaceCount struct {
	Workspace string `json:"workspace"`
	Count     int    `json:"count"`
}

// Viewed is the result of view: the excerpt of its target, or a View of each of its targets.
type Viewed struct {
	*Excerpt
	// Matches take the excerpt's place for a target that has a regular expression.
	Matches *Hits  `json:"matches,omitempty"`
	Views   []View `json:"views,omitempty"`
}

// A View is the excerpt or the matches of one of several targets, or the refusal of that target.
type View struct {
	*Excerpt
	Matches    *Hits    `json:"matches,omitempty"`
	Target     string   `json:"target,omitempty"`
	Code       Code     `json:"code,omitempty"`
	Message    string   `json:"message,omitempty"`
	Candidates []string `json:"candidates,omitempty"`
}

// A Relation is what trace follows.
type Relation string

// The relations.
const (
	Callers         Relation = "callers"
	Callees         Relation = "callees"
	References      Relation = "references"
	Implementations Relation = "implementations"
	Importers       Relation = "importers"
	// Commits is the relation "history", which has commits in place of edges.
	Commits Relation = "history"
)

// Certainty says whether an edge is proven or only possible.
type Certainty string

// The certainties.
const (
	Exact  Certainty = "exact"
	Likely Certainty = "likely"
)

// An Edge is one site that joins the traced symbol to another, ID.
type Edge struct {
	ID        string    `json:"id"`
	Path      string    `json:"path"`
	Line      int       `json:"line"`
	Certainty Certainty `json:"certainty"`
	// Via is the interface or base method that a dynamic call goes through.
	Via string `json:"via,omitempty"`
	// Route is the method and pattern that a request goes to.
	Route string `json:"route,omitempty"`
	// Value marks a function that is passed, stored or returned here, not called.
	Value bool `json:"value,omitempty"`
	// Depth and Of are set past the first step: the step's number, and the symbol
	// that it started from.
	Depth int    `json:"depth,omitempty"`
	Of    string `json:"of,omitempty"`
	Text  string `json:"text"`
	Passage
	// Workspace is set for a site in another repository, in which Path and ID then are.
	Workspace string `json:"workspace,omitempty"`
}

// Trace is the result of trace: one page of edges, and the count of all.
type Trace struct {
	Symbol   string   `json:"symbol"`
	Relation Relation `json:"relation"`
	Edges    []Edge   `json:"edges"`
	Total    int      `json:"total"`
	Offset   int      `json:"offset,omitempty"`
	// Serves has the first of the ServesTotal routes of a handler whose callers these are.
	Serves      []Route `json:"serves,omitempty"`
	ServesTotal int     `json:"serves_total,omitempty"`
	// OtherReferences is set where there are no callers. It counts the uses that are no calls.
	OtherReferences int `json:"other_references,omitempty"`
	// Unresolved counts the uses that could belong here but could not be placed.
	// UnresolvedSites has a page of them.
	Unresolved      int   `json:"unresolved"`
	UnresolvedSites []Hit `json:"unresolved_sites,omitempty"`
	// UnresolvedLeftOut names the first files of those that follow the page.
	UnresolvedLeftOut []FileCount `json:"unresolved_left_out,omitempty"`
	// External names the first of the ExternalTotal callees outside the checkout.
	External      []string `json:"external,omitempty"`
	ExternalTotal int      `json:"external_total,omitempty"`
	// Unparsed lists a few of the files that may hold the name but could not be parsed.
	Unparsed []string `json:"unparsed,omitempty"`
	// LeftOut names the first files of the edges that follow the page.
	LeftOut []FileCount `json:"left_out,omitempty"`
	// Workspaces are the other repositories that were searched. Their edges come last.
	Workspaces []WorkspaceCount `json:"workspaces,omitempty"`
	// Unsearched are the repositories that may have requests or routes too, and are not yet indexed.
	Unsearched []string `json:"unsearched,omitempty"`
	// To is the symbol that Paths lead to, and Total then counts those. Each is a shortest
	// chain of calls, whose edges have the caller as Of and the callee as ID.
	To    string   `json:"to,omitempty"`
	Paths [][]Edge `json:"paths,omitzero"`
	// Searched is set if the search for a chain gave up: it is the longest length ruled out.
	Searched int `json:"searched,omitempty"`
	CommitLog
}

// Skipped is a file that was left out of the index, wholly or in part.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// IndexStatus is the part of status that describes one checkout's index.
type IndexStatus struct {
	Workspace string `json:"workspace"`
	Files     int    `json:"files"`
	Symbols   int    `json:"symbols"`
	// Skipped is one page of SkippedTotal.
	Skipped      []Skipped `json:"skipped"`
	SkippedTotal int       `json:"skipped_total"`
	// Watch is "events" or "git", or "sweep" when every call compares the files instead,
	// for the reason in WatchReason.
	Watch       WatchMode `json:"watch"`
	WatchReason string    `json:"watch_reason,omitempty"`
	// Settled is true once background work is done.
	Settled bool `json:"settled"`
	// Progress describes the work under way, when Settled is false.
	Progress string `json:"progress,omitempty"`
}
