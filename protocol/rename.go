package protocol

// Rename is the result of rename.
type Rename struct {
	// Symbol is the id that the definition had, and Also those of the others that had to follow it.
	Symbol string   `json:"symbol"`
	Also   []string `json:"also,omitempty"`
	To     string   `json:"to"`
	DryRun bool     `json:"dry_run,omitempty"`
	// Edits are the lines that change, and Total counts them. A file that moves has its new path.
	Edits []Mention `json:"edits"`
	Total int       `json:"total"`
	Moves []Move    `json:"moves,omitempty"`
	// Left are the first lines that still have the old name and may mean the definition,
	// likeliest first. LeftTotal counts them all.
	Left      []Mention `json:"left"`
	LeftTotal int       `json:"left_total"`
}

// A Mention is a line that has a name.
type Mention struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text,omitempty"`
}

// A Move is a file that gets a new path.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Edits is the result of editor_rename.
type Edits struct {
	Workspace string `json:"workspace"`
	// Span is that of the word that was asked about, and Name is its definition's.
	Span  Span        `json:"span"`
	Name  string      `json:"name"`
	Files []FileEdits `json:"files"`
	// Moves come after the edits, which have the paths from before.
	Moves     []Move    `json:"moves,omitempty"`
	Left      []Mention `json:"left,omitempty"`
	LeftTotal int       `json:"left_total"`
}

// FileEdits are the edits of one file, in order.
type FileEdits struct {
	Path  string     `json:"path"`
	Edits []TextEdit `json:"edits"`
}

// A TextEdit replaces a span.
type TextEdit struct {
	Span Span   `json:"span"`
	Text string `json:"text"`
}
