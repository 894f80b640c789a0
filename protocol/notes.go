package protocol

// A Scope says who sees a note.
type Scope string

// The scopes.
const (
	ProjectScope Scope = "project" // everyone in one project
	AgentScope   Scope = "agent"   // one agent, everywhere
	UserScope    Scope = "user"    // everyone, in all of the user's projects
)

// Freshness compares the code that a note is about with what it was when the note
// was saved.
type Freshness string

// The degrees of freshness.
const (
	Fresh      Freshness = "fresh"
	Changed    Freshness = "changed"
	Gone       Freshness = "gone"
	Unanchored Freshness = "unanchored"
	// Unmerged is for a note on another branch's work, where the code is still as it was before that.
	Unmerged Freshness = "unmerged"
)

// An Anchor is a symbol, file or folder that a note is about, as one checkout has it.
type Anchor struct {
	ID string `json:"id"`
	// Was is the id that the note was saved with, if the code has moved since.
	Was string `json:"was,omitempty"`
	// Freshness is absent for code of another project, which cannot be judged here.
	Freshness Freshness `json:"freshness,omitempty"`
	// Diff is the start of what has changed.
	Diff string `json:"diff,omitempty"`
	// Branch is set if the code differs here, and the note was written about that other branch's own work.
	Branch string `json:"branch,omitempty"`
}

// A Note is one version of a note. Its title and text are its author's, not roost's.
type Note struct {
	ID      string `json:"id"`
	Version int    `json:"version"`
	Title   string `json:"title"`
	Text    string `json:"text"`
	// Omitted counts the bytes that a list cut from the end of Text.
	Omitted int    `json:"omitted,omitempty"`
	Scope   Scope  `json:"scope"`
	Author  string `json:"author"`
	// Verified is true if a token proved the author. Otherwise it is only a claim.
	Verified  bool     `json:"verified"`
	SavedAtMS int64    `json:"saved_at_ms"`
	Anchors   []Anchor `json:"anchors"`
	// Freshness is absent in a history.
	Freshness Freshness `json:"freshness,omitempty"`
	// Forgotten marks the version that forget left. In a list of forgotten notes, it has
	// the text and anchors that it hides.
	Forgotten bool `json:"forgotten,omitempty"`
}

// Notes is the result of recall: one page, and the count of all.
type Notes struct {
	Notes  []Note `json:"notes"`
	Total  int    `json:"total"`
	Offset int    `json:"offset,omitempty"`
	// Behind is true if a team's store is out of reach, so these may be old or incomplete.
	Behind bool `json:"behind,omitempty"`
}

// Annotations are the notes that come with code unasked: the first few of NotesTotal.
type Annotations struct {
	Notes      []Note `json:"notes"`
	NotesTotal int    `json:"notes_total,omitempty"`
	// NotesBehind is true if the store did not answer at once, or is out of reach, so some may be missing.
	NotesBehind bool `json:"notes_behind,omitempty"`
}

// Saved is the result of a tool that changes one note.
type Saved struct {
	ID      string `json:"id"`
	Version int    `json:"version,omitempty"`
	// Anchors are the ids of what the note is now about.
	Anchors []string `json:"anchors,omitempty"`
	// Unchanged is true if the note already was as asked.
	Unchanged bool `json:"unchanged,omitempty"`
	// Restored is true if remember brought back a forgotten note that had the text.
	Restored bool `json:"restored,omitempty"`
}

// History is the result of memory_history: one page of versions, newest first.
type History struct {
	Versions []Note `json:"versions"`
	Total    int    `json:"total"`
	Offset   int    `json:"offset,omitempty"`
}

// Exported is the result of export.
type Exported struct {
	Dir   string `json:"dir"`
	Notes int    `json:"notes"`
	// Removed counts the files of earlier exports whose notes are forgotten or retitled.
	Removed int `json:"removed"`
}

// Imported is the result of import.
type Imported struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	// Problems are the files and lines that were left out, or not read exactly.
	Problems []Skipped `json:"problems"`
}
