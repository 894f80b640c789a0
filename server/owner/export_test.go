package owner

import (
	"net"
	"strings"

	"github.com/roost/roost/state/launch"
)

// Routes returns every route, the page's too, as a pattern for [http.ServeMux].
func (o *Owner) Routes() (patterns []string) {
	for r := range o.router.routes {
		patterns = append(patterns, strings.TrimSpace(r.method+" "+r.path))
	}
	for pattern := range o.router.page().Routes() {
		patterns = append(patterns, pattern)
	}
	return patterns
}

func (o *Owner) ServeRunSocket(listener net.Listener, scope launch.Scope) (stop func()) {
	return o.serveRunSocket(listener, scope)
}
