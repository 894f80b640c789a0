package protocol

// The headers, events and paths that only an editor's connection uses.
const (
	// EditorHeader marks the registration of an editor, which may have buffers and is
	// sent [ChangedEvent].
	EditorHeader = "X-Roost-Editor"
	// ChangedEvent says that what editor_marks gave may be out of date.
	ChangedEvent = "event: changed"
	// BufferPath takes by POST the unsaved text of the file in [FileHeader], and
	// BufferClosePath lets the saved one show again.
	BufferPath      = "/buffer"
	BufferClosePath = "/buffer/close"
	FileHeader      = "X-Roost-File"
	// LargestBuffer is the size in bytes of the largest file that is indexed.
	LargestBuffer = 16 << 20
)

// A Definition is a symbol with its exact location. For the code of a file outside any
// definition, Kind is "file".
type Definition struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind string `json:"kind"`
	Path string `json:"path"`
	// Span is that of the name, and Extent that of the whole.
	Span      Span   `json:"span"`
	Extent    Span   `json:"extent"`
	Signature string `json:"signature,omitempty"`
	Doc       string `json:"doc,omitempty"`
}

// Definitions is the result of editor_symbols and editor_outline.
type Definitions struct {
	// Workspace is the folder that paths start from.
	Workspace   string       `json:"workspace"`
	Definitions []Definition `json:"definitions"`
}

// Meaning is the result of editor_locate.
type Meaning struct {
	Workspace string `json:"workspace"`
	// Span is that of the name that was asked about.
	Span        Span         `json:"span"`
	Definitions []Definition `json:"definitions"`
	// External names what it means outside the checkout.
	External []string `json:"external,omitempty"`
	Annotations
}

// Sites are the places in one file that join a traced symbol to others.
type Sites struct {
	Path  string `json:"path"`
	Spans []Span `json:"spans"`
	// Other is the definition at the far end of them all. References have none.
	Other *Definition `json:"other,omitempty"`
}

// Usage is the result of editor_trace.
type Usage struct {
	Workspace string     `json:"workspace"`
	Symbol    Definition `json:"symbol"`
	Sites     []Sites    `json:"sites"`
}

// A MarkKind is the subject of a [Mark].
type MarkKind string

// The kinds of mark.
const (
	NotesMark   MarkKind = "notes"      // the code has notes
	PeerMark    MarkKind = "peer"       // another worktree changes it
	StaleMark   MarkKind = "stale-note" // a note on it has gone out of date
	OverlapMark MarkKind = "overlap"    // this worktree and another collide over it
	ProblemMark MarkKind = "problem"    // check would report this place
)

// A Mark is one line of text about the symbol or file ID. Its span is the symbol's name,
// or the start of the file if that has no such symbol. That of a problem is where the problem is.
type Mark struct {
	Kind MarkKind `json:"kind"`
	ID   string   `json:"id"`
	Span Span     `json:"span"`
	Text string   `json:"text"`
}

// Marks is the result of editor_marks.
type Marks struct {
	Workspace string `json:"workspace"`
	Marks     []Mark `json:"marks"`
}
