// Package component translates Vue, Svelte and Astro files into TypeScript or JavaScript,
// as package [embedded] describes. The scripts are copied, and the markup follows as
// statements. So
//
//	<PriceTag v-for="item in items" :cents="cost(item)" />
//
// becomes
//
//	$$each(items, (item) => { $$tag("PriceTag"); $$prop("cents"); [cost(item)]; });
//
// Package extract knows the calls that start with "$$". A translation is a pure function of
// its input, takes linear time, and accepts any bytes. The package holds no state.
package component

import (
	"bytes"
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/embedded"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/lang"
)

// A Framework is named by the extension of its files.
type Framework string

// The frameworks.
const (
	Vue    Framework = ".vue"
	Svelte Framework = ".svelte"
	Astro  Framework = ".astro"
)

// The calls that a translation makes. No program's own name starts with their prefix.
const (
	Prefix = "$$"

	Markup    = Prefix + "markup"    // (() => { … }): the statements of markup
	Tag       = Prefix + "tag"       // (component): an expression, or in Vue the name as a string
	Prop      = Prefix + "prop"      // ("name"): an attribute of the last Tag
	Directive = Prefix + "directive" // ("vName"): one of Vue's that is not built in
	Ref       = Prefix + "ref"       // ("name"): a template ref, which may name a variable

	// The prelude declares these, so that their callbacks' parameters have types.
	each  = Prefix + "each"
	await = Prefix + "await"
)

// Of returns the framework of the file at a path, or "" if it is no component.
func Of(file string) Framework {
	if f := Framework(path.Ext(file)); f == Vue || f == Svelte || f == Astro {
		return f
	}
	return ""
}

// A File is a translated component.
type File struct {
	embedded.Source
	Framework Framework
	// Def is the component itself, which spans the whole host. Its offsets are in the code.
	Def lang.Def
	// Lang is the "lang" attribute of its scripts, such as "ts", or "" for JavaScript.
	Lang string
	// SeesScript says that the markup sees the top-level names of the scripts. Vue's does
	// only with <script setup>.
	SeesScript bool
	// Problem says what part of the file could not be read.
	Problem string
}

// Translate returns the code of the component in src, which is called name and is not empty.
func Translate(framework Framework, name string, src []byte) *File {
	f := &File{Source: embedded.Source{Host: src}, Framework: framework, SeesScript: framework != Vue}
	// Nothing in the file spells the name, so its first tag stands in for it.
	at := 0
	for i := range len(src) - 1 {
		if src[i] == '<' && isLetter(src[i+1]) && (i == 0 || src[i-1] == '\n') && framework != Astro {
			at = i
			break
		}
	}
	f.Replace(0, 1, "\n")
	f.Replace(at, at+1, "\n")
	f.Replace(len(src)-1, len(src), "\n")
	f.Def = lang.Def{Name: name, Kind: lang.Component, Start: 0, At: 1, End: 3}

	t := &translator{file: f, Source: embedded.Source{Host: src}, src: src, opened: map[string]int{}}
	t.at = len(src) - len(bytes.TrimPrefix(src, []byte("\uFEFF")))
	switch framework {
	case Vue:
		t.vue()
	case Svelte:
		t.svelte()
	case Astro:
		t.astro()
	}
	t.closeTo(0)
	f.Write("\n;" + Markup + "(() => {\n")
	f.Append(&t.Source)
	f.Write("});\n")
	return f
}

// Name returns what the component at a path is called: its file's name in PascalCase, or
// for an index file its folder's.
func Name(file string) string {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	for _, mode := range []string{".global", ".client", ".server"} { // Nuxt's
		stem = strings.TrimSuffix(stem, mode)
	}
	if folder := path.Dir(file); stem == "index" && folder != "." {
		stem = path.Base(folder)
	}
	if name := inflect.Pascal(stem); name != "" {
		return name
	}
	return "Component"
}
