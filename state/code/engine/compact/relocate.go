package compact

import "github.com/roost/roost/state/code/engine/embedded"

// Relocate says that the text being read is source.Code. [FactsBuilder.BrokenAt] and
// [FactsBuilder.Close] then give the offsets and lines of source.Host.
func (l *FactsBuilder) Relocate(source *embedded.Source) {
	l.source, l.lines = source, lineStarts(source.Host)
}

// relocate moves the definitions and the sites to the host, and drops the sites in glue.
func (l *FactsBuilder) relocate() {
	for i := range l.Facts.Defs {
		d := &l.Facts.Defs[i]
		start, _ := l.source.Start(d.Start)
		d.At, _ = l.source.Start(d.At)
		d.Start, d.End, d.Line = min(start, d.At), max(l.source.End(d.End), d.At+1), l.line(d.At)
	}
	for i := range l.nodes {
		if n := &l.nodes[i]; n.Op.Defines() {
			n.Number, _ = l.source.Start(n.Number)
		}
	}
	for _, sites := range []*[]Site{&l.Sites, &l.Imports, &l.Checks, &l.Flows} {
		kept := (*sites)[:0]
		for _, site := range *sites {
			if at, ok := l.source.Start(site.At); ok {
				kept = append(kept, Site{at, site.Node, site.Access})
			}
		}
		*sites = kept
	}
}

// InGlue reports whether an offset of the text being read stands for nothing in its host.
func (l *FactsBuilder) InGlue(at uint32) bool {
	if l.source == nil {
		return false
	}
	_, copied := l.source.Start(at)
	return !copied
}
