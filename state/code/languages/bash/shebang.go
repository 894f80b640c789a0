package bash

import (
	"bytes"
	"path"
	"strings"
)

// maxShebang is how much of the line a kernel reads.
const maxShebang = 256

// IsScript implements [lang.Scripting].
func (language) IsScript(src []byte) bool {
	line, ok := bytes.CutPrefix(bytes.TrimPrefix(src[:min(len(src), maxShebang)], []byte("\uFEFF")), []byte("#!"))
	if !ok {
		return false
	}
	line, _, _ = bytes.Cut(line, []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		if program := path.Base(word); program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return program == "sh" || program == "bash" || program == "dash" || program == "ksh"
		}
	}
	return false
}
