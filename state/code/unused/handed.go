package unused

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// incurious are the words before a parenthesis that call no method of what is in it.
const incurious = " isinstance issubclass super print repr str len log expect if for while switch catch return function "

// assignment matches the start of a statement that stores a new object, and has the variable as a group.
var assignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w+)\s*(?::[^=]*)?=\s*(?:new\s+)?[\w.]*$`)
})

// assigned returns the variable of an [assignment], or "" if the start of a line is none.
func assigned(line []byte) string {
	if bytes.IndexByte(line, '=') >= 0 { // which spares most lines the expression
		if m := assignment().FindSubmatch(line); m != nil {
			return string(m[1])
		}
	}
	return ""
}

// handOver finds the classes that a file passes to a library, as themselves or as a new object.
// Where an object needs no base to fit, the library may call any of its methods.
func (s *search) handOver(f *file, all []lang.Uses) error {
	if f.rules == nil || !f.rules.structural {
		return nil
	}
	var text graph.Text
	stored := map[string][]*node{}
	for i := range all {
		class := s.target(&all[i].Target)
		if class == nil || class.Def.Kind != lang.Class || class.derived {
			continue
		}
		if text == nil {
			var err error
			if text, err = s.Text(f.File); err != nil {
				return err
			}
		}
		for _, site := range all[i].Sites {
			at := int(site.At)
			before := text[max(0, at-argumentReach):at]
			if f.passesOut(text, at) {
				class.derived = true
			} else if variable := assigned(before[bytes.LastIndexByte(before, '\n')+1:]); variable != "" {
				stored[variable] = append(stored[variable], class)
			}
		}
	}
	for variable, classes := range stored {
		for at := range text.Word(variable) {
			if !bytes.HasPrefix(text[at+len(variable):], []byte(".")) && f.passesOut(text, at) {
				for _, class := range classes {
					class.derived = true
				}
				break
			}
		}
	}
	return nil
}

// argumentReach bounds, in bytes, how far before an argument its call is looked for.
const argumentReach = 2000

// passesOut reports whether an offset is in an argument of a call that has no link into the checkout.
func (f *file) passesOut(text graph.Text, at int) bool {
	depth := 0
	for i := at - 1; i >= max(0, at-argumentReach); i-- {
		switch c := text[i]; {
		case c == ')' || c == ']' || c == '}':
			depth++
		case c != '(' && c != '[' && c != '{':
		case depth > 0:
			depth--
		case c == '(':
			start := i
			for start > 0 && lexer.InWord(text[start-1]) {
				start--
			}
			return start < i && !f.accounts(start) && !compact.Listed(incurious, string(text[start:i]))
		case c == '{':
			if head := bytes.TrimSpace(text[:i]); bytes.HasSuffix(head, []byte(")")) || bytes.HasSuffix(head, []byte("=>")) { // a block
				return false
			}
		}
	}
	return false
}
