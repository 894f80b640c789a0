package view

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/lang"
)

// extensionOf returns an extension of the language that Linguist knows by a name or an alias, or "".
func extensionOf(language string) string {
	const table = " bash=sh c=c c#=cs c++=cpp cpp=cpp csharp=cs cuda=cu dart=dart elixir=ex go=go golang=go graphql=graphql groovy=groovy " +
		"hcl=hcl java=java javascript=js js=js jsx=jsx julia=jl kotlin=kt lua=lua markdown=md perl=pl php=php plpgsql=sql plsql=sql " +
		"protobuf=proto protocol-buffer=proto python=py r=r ruby=rb rust=rs scala=scala sh=sh shell=sh solidity=sol sql=sql starlark=py " +
		"swift=swift terraform=tf ts=ts tsql=sql tsx=tsx typescript=ts zig=zig zsh=sh "
	_, rest, _ := strings.Cut(table, " "+strings.ToLower(language)+"=")
	extension, _, _ := strings.Cut(rest, " ")
	return extension
}

// readAs returns the path by which a file's language and dialect are told. That is its own, with another
// extension if .gitattributes gives a language to a file that no language takes.
func (v *View) readAs(path string) string {
	extension := extensionOf(v.attributesNow().Language(path))
	if extension == "" || slices.ContainsFunc(v.pool.languages, func(l lang.Language) bool { return l.Role(path) != lang.Unrelated }) {
		return path
	}
	return path + "." + extension
}

func (v *View) attributesNow() files.Attributes {
	if attributes := v.attributes.Load(); attributes != nil {
		return *attributes
	}
	return nil
}

// readAttributes reads each .gitattributes among some changed paths, and returns the old files whose language that changes.
func (v *View) readAttributes(changed []string, old []*File) (paths []string) {
	before := v.attributesNow()
	after, read := before, false
	for _, path := range changed {
		if files.IsAttributes(path) {
			text, err := files.Read(v.abs(path))
			if files.Transient(err) {
				v.checkout.Suspect(path)
			}
			after, read = after.With(path, text), true
		}
	}
	if !read {
		return nil
	}
	v.attributes.Store(&after)
	for _, f := range old {
		if before.Language(f.Path) != after.Language(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
