package owner

import (
	"net"
	"strings"

	"github.com/roost/roost/state/launch"
)

// Routes returns every route, the page's too, as a pattern for [http.ServeMux].
func (o *Owner) Routes() (patterns []string) {
	for r := range o.desk.routes {
		patterns = append(patterns, strings.TrimSpace(r.method+" "+r.path))
	}
	for pattern := range o.desk.page().Routes() {
		patterns = append(patterns, pattern)
	}
	return patterns
}

func (o *Owner) ServeDoor(listener net.Listener, door launch.Scope) (stop func()) {
	return o.serveDoor(listener, door)
}
