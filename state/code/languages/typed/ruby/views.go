package ruby

import (
	"bytes"
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/embedded"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// The dialects. That of a template goes on with a slash and the full name of its controller.
const (
	erb     = "erb"
	builder = "builder" // a template that is all Ruby
	helper  = "helper"  // a file whose modules Rails includes in every template
)

func dialect(file string) string {
	_, view, _ := strings.Cut("/"+path.Dir(file), "/views/")
	switch path.Ext(file) {
	case ".erb", ".rhtml":
		return erb + "/" + controllerOf(view)
	case ".jbuilder", ".builder":
		return builder + "/" + controllerOf(view)
	}
	if strings.Contains("/"+file, "/app/helpers/") && strings.HasSuffix(file, "_helper.rb") {
		return helper
	}
	return ""
}

// controllerOf returns the class that renders the templates in a folder under views.
func controllerOf(folder string) (full string) {
	for name := range strings.SplitSeq(folder, "/") {
		full = ir.Join(full, inflect.Pascal(name))
	}
	if strings.HasSuffix(full, "Mailer") {
		return full
	}
	return full + "Controller"
}

// translate returns the code in the tags of an ERB template, each on a line of its own.
func translate(dialect string, src []byte) *embedded.Source {
	if !strings.HasPrefix(dialect, erb) {
		return nil
	}
	s := &embedded.Source{Host: src}
	for at := s.Find(0, "<%"); at < len(src); at = s.Find(at, "<%") {
		if at += len("<%"); s.Has(at, "%") { // <%% is a literal <%
			continue
		}
		end := s.Find(at, "%>")
		if !s.Has(at, "#") {
			code := bytes.TrimLeft(src[at:end], "=-")
			s.Copy(end-len(code), end-len(code)+len(bytes.TrimSuffix(code, []byte("-"))))
			s.Write("\n")
		}
		at = end
	}
	return s
}
