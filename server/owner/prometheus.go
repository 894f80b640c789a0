package owner

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// metrics answers in Prometheus's text form. Its client library would add its own start-up
// to that of every bridge, for the sake of these few lines.
func (rt *router) metrics(out http.ResponseWriter, r *http.Request) {
	metrics := rt.owner.env.Metrics(r.Context())
	var text bytes.Buffer
	writeFamilies(&text, metrics.Counters, "counter", "_total")
	writeFamilies(&text, metrics.Gauges, "gauge", "")
	out.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = text.WriteTo(out) // it fails only when the client is gone
}

// writeFamilies writes spawn.no_row.acp as roost_spawn_no_row_total{path="acp"}.
func writeFamilies(text *bytes.Buffer, values map[string]int64, kind, suffix string) {
	last := ""
	for _, name := range slices.Sorted(maps.Keys(values)) {
		family, label := name, ""
		if dot := strings.LastIndexByte(name, '.'); strings.HasPrefix(name, "spawn.") {
			family, label = name[:dot], fmt.Sprintf("{path=%q}", name[dot+1:])
		}
		if family = "roost_" + strings.ReplaceAll(family, ".", "_") + suffix; family != last {
			fmt.Fprintf(text, "# TYPE %s %s\n", family, kind)
		}
		fmt.Fprintf(text, "%s%s %d\n", family, label, values[name])
		last = family
	}
}
