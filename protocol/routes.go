package protocol

// A Route is a method and a pattern, with what serves them.
type Route struct {
	// Method is one of HTTP's, ANY or RPC. Pattern has its parameters as the framework writes them.
	Method  string `json:"method"`
	Pattern string `json:"pattern"`
	// Handler is an id. If Inline is set, the handler has no name or is a library's, and the
	// id is that of the definition or the file around it.
	Handler string `json:"handler"`
	Inline  bool   `json:"inline,omitempty"`
	// Path and Line are where the route is declared.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Partial marks a pattern that may lack a prefix.
	Partial bool `json:"partial,omitempty"`
}

// Routes is the result of routes: one page, and the count of all.
type Routes struct {
	Routes []Route `json:"routes"`
	Total  int     `json:"total"`
	Offset int     `json:"offset,omitempty"`
}

// A RouteGroup counts the routes under one prefix. Path is the file that declares most of them.
type RouteGroup struct {
	Prefix string `json:"prefix"`
	Count  int    `json:"count"`
	Path   string `json:"path"`
}
