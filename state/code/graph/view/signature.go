package view

import (
	"bytes"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// Header returns the line that names a definition, joined with the lines over which
// its parameters are spread.
func (s Symbol) Header(text Text) string {
	const width = 2 * rowWidth
	start, end := text.LineAround(int(s.Def.At))
	for end < min(int(s.Def.End), start+4*width) && bytes.Count(text[start:end], []byte("(")) > bytes.Count(text[start:end], []byte(")")) {
		_, end = text.LineAround(end + 1)
	}
	joined := strings.Join(strings.Fields(string(text[start:end])), " ")
	return Clip([]byte(strings.NewReplacer("( ", "(", ", )", ")", " )", ")").Replace(joined)), width)
}

// Signature is [Symbol.Header] without the start of the body, nor any other code on the line.
func (s Symbol) Signature(text Text) string {
	const reach = 8 * rowWidth
	at := int(s.Def.At)
	start, end := min(at, max(int(s.Def.Start), at-reach)), max(at, min(int(s.Def.End), at+reach))
	if s.Def.Kind == lang.Field && string(text[start:end]) == s.Def.Name { // an assignment declares it
		return strings.TrimSpace(s.Header(text))
	}
	code := append(bytes.Clone(text[start:at]), withoutComments(text[at:end])...)
	own := Symbol{Def: &lang.Def{At: uint32(at - start), End: uint32(len(code))}}
	header := own.Header(code)
	if s.Def.Kind.Callable() {
		header = resultAbove(text[start:at]) + beforeBody(header, s.File.bodyOpener(header))
	}
	return strings.TrimSuffix(strings.TrimSuffix(header, " {"), ":")
}

// withoutComments drops the comments after parameters, which would swallow the rest of a
// list that is joined into one line.
func withoutComments(code []byte) (kept []byte) {
	for line := range bytes.Lines(code) {
		for _, mark := range []string{" # ", " // "} {
			before, _, found := bytes.Cut(line, []byte(mark))
			if before = bytes.TrimSpace(before); found && (len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], ",(")) {
				line = append(bytes.Clone(before), '\n')
			}
		}
		kept = append(kept, line...)
	}
	return kept
}

// resultAbove returns the line that leads up to a function's name, if the name starts a
// line of its own, as it does in much C.
func resultAbove(lead []byte) string {
	above, own, ok := cutLastLine(lead)
	_, line, _ := cutLastLine(above)
	line = bytes.TrimSpace(line)
	if !ok || len(line) == 0 || bytes.ContainsAny(own, " \t") || bytes.ContainsAny(line, "/#@") {
		return ""
	}
	return string(line) + " "
}

func cutLastLine(text []byte) (above, last []byte, found bool) {
	at := bytes.LastIndexByte(text, '\n')
	return text[:max(at, 0)], text[at+1:], at >= 0
}

// bodyOpener returns the text that starts a function's body after its header.
func (f *File) bodyOpener(header string) string {
	if f.bodies != nil {
		return f.bodies.BodyOpener(header)
	}
	return " {"
}

// beforeBody cuts a function's header where a body starts on the same line.
func beforeBody(header, opener string) string {
	depth := 0
	for i := 1; i < len(header)-1; i++ {
		switch {
		case header[i] == '(':
			depth++
		case header[i] == ')':
			depth--
		case depth == 0 && opener != "" && strings.HasPrefix(header[i:], opener) && !strings.Contains(":|&,", header[i-1:i]): // after these it starts a type
			return header[:i]
		}
	}
	return header
}
