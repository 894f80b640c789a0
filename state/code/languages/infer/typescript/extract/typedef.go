package extract

import (
	"strings"

	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// docDeclarations declares the names that the file's comments give to types.
func (w *walker) docDeclarations() {
	for _, rest, ok := strings.Cut(w.src, "/**"); ok; _, rest, ok = strings.Cut(rest, "/**") {
		var comment string
		comment, rest, _ = strings.Cut(rest, "*/")
		d := doc(comment)
		for r := range w.tags(d, "@import") {
			r.imports()
		}
		if !d.declaresType() {
			continue
		}
		w.enter(false)
		parameters := w.templates(d)
		for r := range w.tags(d, "@typedef") {
			own, typ := r.typedef()
			w.declareType(own, w.Add(ir.Typedef, typ, parameters))
		}
		for r := range w.tags(d, "@callback") {
			own, typ := r.callback()
			w.declareType(own, w.Add(ir.Typedef, typ, parameters))
		}
		w.leave()
	}
}

// declareType also exports the name, as TypeScript does.
func (w *walker) declareType(own string, declaration id) {
	w.declare(w.top, own, typeMeaning, declaration)
	w.exports.add(own, declaration)
}

// imports reads the rest of "@import A, { B as C } from 'x'".
func (r *docReader) imports() {
	clause, source, _ := strings.Cut(r.rest, " from ")
	r.rest = source
	m := r.share(ir.Module, r.quoted(), 0)
	r.rest = clause
	for listed := false; ; r.accept(",") {
		listed = listed || r.accept("{")
		exported := r.word()
		local := exported
		switch {
		case exported == "":
			return
		case exported == "as": // the star before it was read as a margin
			r.declare(r.top, r.word(), typeMeaning, r.Add(ir.Require, m))
			return
		case !listed:
			exported = ir.Default
		case r.accept("as "):
			local = r.word()
		}
		r.declare(r.top, local, typeMeaning, r.Named(ir.From, exported, m))
	}
}

// details returns the tags that describe the type being declared.
func (r *docReader) details() doc {
	text, _, _ := strings.Cut(r.rest, "@typedef")
	text, _, _ = strings.Cut(text, "@callback")
	return doc(text)
}

// typedef reads the rest of "@typedef {Type} Name", with the properties after it.
func (r *docReader) typedef() (own string, typ id) {
	typ, own = r.braced(), r.word()
	properties := append(r.documentedEntries(r.details(), "@property"), r.documentedEntries(r.details(), "@prop")...)
	if len(properties) == 0 {
		return own, typ
	}
	s := r.newShape(ir.Object, 0)
	for _, p := range properties {
		s.members.add(p.name, r.Add(ir.Local, p.typ))
	}
	return own, s.node
}

// callback reads the rest of "@callback Name", with the signature after it.
func (r *docReader) callback() (own string, typ id) {
	own = r.word()
	kids := make([]id, ir.SignatureParameters)
	kids[ir.SignatureResult] = r.documented(r.details(), "@return")
	for _, p := range r.documentedEntries(r.details(), "@param") {
		kids = append(kids, p.typ)
	}
	return own, r.Numbered(ir.Signature, 0, kids...)
}
